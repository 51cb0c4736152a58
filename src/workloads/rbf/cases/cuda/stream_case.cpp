#include <fmt/format.h>

#include <atomic>
#include <string>
#include <vector>

#include "gpuqual/cuda.hpp"
#include "util/parallel.hpp"
#include "workloads/rbf/cases/cases.hpp"
#include "workloads/rbf/cases/cuda/fingerprint_kernel.hpp"
#include "workloads/rbf/cases/planned.hpp"

namespace gpuqual::rbf::testbed {
namespace {

/// The stencils never exist together, so a launch leaves a fingerprint of each. Verifying streams them again, judges
/// them, and shows by the fingerprints that they are the ones that the launch made.
class StreamCase final : public Planned<StreamedShapeFunctions, SceneCase> {
 public:
  using Planned::Planned;

  void allocate(Buffers& buffers) override {
    SceneCase::allocate(buffers);
    fingerprints_ = &buffers.add("fingerprints", Role::output, place(), problem().points * sizeof(std::uint64_t));
  }

  void launch(Stream stream) override {
    for_each_chunk(stream, [&](const Chunk& chunk) {
      auto* to = fingerprints_->as<std::uint64_t>() + chunk.first;
      check(write_fingerprints(fingerprints_of(chunk), chunk.count, to, stream), "fingerprinting a chunk");
    });
  }

  Verification verify(Seed seed, Stream stream) override {
    ChunkedVerifier conveyor(problem(), scene(seed), request().outputs());
    std::uint64_t changed = 0;
    for_each_chunk(stream, [&](const Chunk& on_gpu) {
      conveyor.carry(on_gpu.first, on_gpu.count, [&](const Chunk& piece) {
        download(on_gpu, piece, stream);
        changed += count_changed(piece);
      });
    });
    auto verification = with_budget_check(conveyor.verdict());
    verification.checks.push_back({.metric = "fingerprints_differ", .value = static_cast<double>(changed)});
    verification.observations["chunk_points"] = std::to_string(library().chunk_points());
    return verification;
  }

 private:
  void for_each_chunk(Stream stream, const std::function<void(const Chunk&)>& use) {
    const auto consume = [&](std::uint64_t first, std::uint64_t count, const Stencils& stencils) {
      if (first > problem().points || count > problem().points - first) {
        throw Error(fmt::format("a chunk has {} points from point {}, of only {}", count, first, problem().points));
      }
      if (stencils.multipliers == nullptr && polynomial_terms(problem()) > 0) {
        throw Error("a chunk has no multipliers, without which its residuals cannot be checked");
      }
      use({.first = first, .count = count, .rows = stencils});
    };
    library().compute(nodes(), points(), consume, stream);
  }

  [[nodiscard]] Fingerprints fingerprints_of(const Chunk& chunk) const {
    return {.stencils = chunk.rows,
            .k = static_cast<unsigned>(problem().neighbours),
            .terms = static_cast<unsigned>(polynomial_terms(problem()))};
  }

  void download(const Chunk& on_gpu, const Chunk& piece, Stream stream) const {
    const auto copy = [&](const void* from, void* to, std::uint64_t row_bytes) {
      if (row_bytes == 0) return;
      const auto* start = static_cast<const std::byte*>(from) + (piece.first - on_gpu.first) * row_bytes;
      check(cudaMemcpyAsync(to, start, piece.count * row_bytes, cudaMemcpyDeviceToHost, stream), "reading a chunk");
    };
    const auto row = request().row();
    copy(on_gpu.rows.neighbours, piece.rows.neighbours, row.neighbours);
    copy(on_gpu.rows.weights, piece.rows.weights, row.weights);
    copy(on_gpu.rows.multipliers, piece.rows.multipliers, row.multipliers);
    copy(on_gpu.rows.status, piece.rows.status, row.status);
    check(cudaStreamSynchronize(stream), "reading a chunk");
  }

  [[nodiscard]] std::uint64_t count_changed(const Chunk& piece) const {
    std::vector<std::uint64_t> launched(piece.count);
    fingerprints_->read(piece.first * sizeof(std::uint64_t), std::as_writable_bytes(std::span(launched)));
    const auto judged = fingerprints_of(piece);
    std::atomic<std::uint64_t> changed = 0;
    parallel_for(piece.count, judged.k, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto row = begin; row < end; ++row) {
        if (judged.share(row, 0, 1) != launched[row]) ++changed;
      }
    });
    return changed;
  }

  Buffer* fingerprints_ = nullptr;
};

}  // namespace

std::unique_ptr<Case> make_stream_case(const Request& request, const Description& description) {
  return std::make_unique<StreamCase>(request, description);
}

}  // namespace gpuqual::rbf::testbed
