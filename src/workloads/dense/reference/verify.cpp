#include "workloads/dense/reference/verify.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <mutex>
#include <span>
#include <vector>

#include "util/parallel.hpp"
#include "workloads/common/reference/openblas.hpp"
#include "workloads/dense/reference/member_checks.hpp"

namespace gpuqual::dense {
namespace {

/// Some consecutive members' outputs, on the host.
class Chunk {
 public:
  explicit Chunk(const Problem& problem)
      : x_{.member_bytes = problem.operands().x.member_bytes()},
        a_{.member_bytes = problem.is(Routine::potrs) ? problem.operands().a.member_bytes() : 0},
        pivots_{.member_bytes = problem.is_lu() ? problem.pivots() * problem.pivot_bytes() : 0},
        has_info_(problem.has_member_info()) {}

  [[nodiscard]] std::uint64_t member_bytes() const {
    return x_.member_bytes + a_.member_bytes + pivots_.member_bytes + sizeof(int);
  }
  [[nodiscard]] std::uint64_t first() const { return first_; }
  [[nodiscard]] std::uint64_t size() const { return info_.size(); }

  void read(const Arrays& arrays, std::uint64_t first, std::uint64_t count) {
    first_ = first;
    x_.read(arrays.x, first, count);
    a_.read(arrays.a, first, count);
    pivots_.read(arrays.pivots, first, count);
    info_.resize(count);
    if (has_info_) arrays.info->read(first * sizeof(int), std::as_writable_bytes(std::span(info_)));
  }

  [[nodiscard]] Outputs at(std::uint64_t index) const {
    return {.x = x_.at(index), .a = a_.at(index), .pivots = pivots_.at(index), .info = info_[index]};
  }

 private:
  struct Part {
    std::uint64_t member_bytes = 0;
    std::vector<std::byte> bytes;

    void read(const Buffer* buffer, std::uint64_t first, std::uint64_t count) {
      bytes.resize(count * member_bytes);
      if (member_bytes > 0) buffer->read(first * member_bytes, bytes);
    }
    [[nodiscard]] const std::byte* at(std::uint64_t index) const { return bytes.data() + index * member_bytes; }
  };

  Part x_;
  Part a_;
  Part pivots_;
  bool has_info_;
  std::vector<int> info_;
  std::uint64_t first_ = 0;
};

Findings judge_chunk(const Problem& problem, Seed seed, const Chunk& chunk) {
  Findings all;
  std::mutex mutex;
  parallel_for(chunk.size(), problem.member_cost(), [&](std::uint64_t begin, std::uint64_t end) {
    Judge judge(problem, seed);
    Findings part;
    for (auto index = begin; index < end; ++index) part.merge(judge.judge(chunk.first() + index, chunk.at(index)));
    const std::scoped_lock lock(mutex);
    all.merge(part);
  });
  return all;
}

std::uint64_t chunk_members(const Problem& problem, std::uint64_t chunk_bytes) {
  return std::clamp<std::uint64_t>(chunk_bytes / Chunk(problem).member_bytes(), 1, problem.batch);
}

/// The one `info` of potrs reports bad arguments, and there are none.
Findings judge_shared_info(const Problem& problem, const Arrays& arrays) {
  int info = 0;
  if (problem.is(Routine::potrs)) arrays.info->read(0, std::as_writable_bytes(std::span(&info, 1)));
  return {.wrong_info = info == 0 ? 0U : 1U};
}

}  // namespace

Verification verify(const Problem& problem, const Arrays& arrays, Seed seed, std::uint64_t chunk_bytes) {
  make_openblas_serial();
  auto findings = judge_shared_info(problem, arrays);
  const auto members = chunk_members(problem, chunk_bytes);
  std::array chunks{Chunk(problem), Chunk(problem)};  // One is read while the other is judged.
  std::future<Findings> judging;
  for (std::uint64_t first = 0; first < problem.batch; first += members) {
    auto& chunk = chunks.at(first / members % 2);
    chunk.read(arrays, first, std::min(members, problem.batch - first));
    if (judging.valid()) findings.merge(judging.get());
    judging = std::async(std::launch::async, [&problem, seed, &chunk] { return judge_chunk(problem, seed, chunk); });
  }
  findings.merge(judging.get());
  return findings.verification(problem);
}

std::uint64_t verification_bytes(const Problem& problem) {
  constexpr std::uint64_t matrices_a_thread = 10;
  const auto operands = problem.operands();
  const auto largest = std::max({operands.a.stride(), operands.b.stride(), operands.x.stride()});
  const auto members = chunk_members(problem, default_chunk_bytes);
  const auto threads =
      std::min<std::uint64_t>(members, static_cast<std::uint64_t>(threads_for(members * problem.member_cost())));
  return 2 * members * Chunk(problem).member_bytes() + threads * matrices_a_thread * largest * sizeof(double);
}

}  // namespace gpuqual::dense
