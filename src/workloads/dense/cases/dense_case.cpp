#include "workloads/dense/cases/dense_case.hpp"

#include <algorithm>
#include <vector>

#include "util/parallel.hpp"
#include "workloads/common/reference/openblas.hpp"

namespace gpuqual::dense {
namespace {

/// The CPU baseline. Threads share out the members, and each calls a serial LAPACK.
class LapackCase final : public DenseCase {
 public:
  using DenseCase::DenseCase;

  Plan plan(Stream /*stream*/) override {
    make_openblas_serial();
    return {};
  }

  void fill(Seed seed, Stream /*stream*/) override {
    const auto seeded = routine().seeded(seed);
    parallel_for(routine().batch, routine().member_cost(), [&](std::uint64_t begin, std::uint64_t end) {
      for (auto member = begin; member < end; ++member) fill_member(seeded, member);
    });
  }

  void launch(Stream /*stream*/) override {
    if (routine().info == Info::per_batch) *addresses(0).info = 0;
    parallel_for(routine().batch, routine().member_cost(), [&](std::uint64_t begin, std::uint64_t end) {
      std::vector<int> pivots(routine().k);
      for (auto member = begin; member < end; ++member) run_member(addresses(member), pivots);
    });
  }

 private:
  void fill_member(const Operands& seeded, std::uint64_t member) const {
    const auto to = addresses(member);
    for (const auto slot : slots) {
      const auto& operand = seeded[slot];
      if (!operand.is_generated()) continue;
      ElementTypes::with(operand.precision, [&]<class T>() { operand.store_member<T>(member, to.at<T>(slot)); });
    }
    if (routine().pivots != Pivots::input) return;
    for (std::uint64_t step = 0; step < routine().k; ++step) to.int_pivots()[step] = seeded[A].pivot(member, step);
  }

  /// LAPACK's pivots go to `spare` if the routine does not return them, or returns them in 64 bits.
  void run_member(Addresses member, std::vector<int>& spare) const {
    auto* wide = routine().pivot_bytes == sizeof(int) ? nullptr : static_cast<std::int64_t*>(member.pivots);
    if (member.pivots == nullptr || wide != nullptr) member.pivots = spare.data();
    const int info = routine().run_lapack(routine().precision, member);
    if (wide != nullptr) std::ranges::copy(spare, wide);
    if (routine().info == Info::per_member && member.info != nullptr) *member.info = info;
  }
};

}  // namespace

void DenseCase::allocate(Buffers& buffers) {
  const auto add = [&](const char* name, Role role, std::uint64_t bytes) {
    return bytes == 0 ? nullptr : &buffers.add(name, role, description_.on_gpu ? Place::device : Place::host, bytes);
  };
  for (const auto slot : slots) {
    arrays_.operands[slot] = add(buffer_names[slot], routine().operands[slot].role, routine().operands[slot].bytes());
  }
  arrays_.pivots = add("pivots", routine().pivots == Pivots::input ? Role::input : Role::output,
                       routine().batch * routine().member_pivot_bytes());
  arrays_.info = add("info", Role::output, routine().info_bytes());
}

Addresses DenseCase::addresses(std::uint64_t member) const {
  Addresses all;
  for (const auto slot : slots) {
    const auto* buffer = arrays_.operands[slot];
    if (buffer != nullptr)
      all.operands[slot] = buffer->as<std::byte>() + member * routine().operands[slot].member_bytes();
  }
  if (arrays_.pivots != nullptr) all.pivots = arrays_.pivots->as<std::byte>() + member * routine().member_pivot_bytes();
  if (arrays_.info != nullptr) all.info = arrays_.info->as<int>() + (routine().info == Info::per_member ? member : 0);
  return all;
}

std::unique_ptr<Case> make_lapack_case(std::unique_ptr<const Routine> routine, Description description) {
  return std::make_unique<LapackCase>(std::move(routine), std::move(description));
}

}  // namespace gpuqual::dense
