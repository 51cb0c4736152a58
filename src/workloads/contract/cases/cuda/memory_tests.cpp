#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <vector>

#include "gpuqual/cuda.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"
#include "workloads/contract/cases/cuda/contract_tests.hpp"

namespace gpuqual::contract {
namespace {

struct BytesInUse {
  double gpu_bytes = 0;
  double heap_bytes = 0;
};

/// Reads the size of the host's heap. Only the difference between two readings is meaningful.
double heap_bytes_now() {
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
  // RHEL 8's counts wrap at 4 GiB, so a larger fall is taken to be a very large leak.
  constexpr std::uint32_t largest_fall = 1U << 28U;
  static std::int64_t total = 0;
  const auto heap = mallinfo();
  const auto count = static_cast<std::uint32_t>(heap.uordblks) + static_cast<std::uint32_t>(heap.hblkhd);
  total += std::int64_t{count - static_cast<std::uint32_t>(total) + largest_fall} - largest_fall;
  return static_cast<double>(total);
#endif
}

BytesInUse bytes_in_use() {
  wait_for_gpu();
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "asking how much memory is free");
  return {.gpu_bytes = static_cast<double>(total - free), .heap_bytes = heap_bytes_now()};
}

bool cycle(TestContext& context, std::uint64_t count) {
  for (std::uint64_t done = 0; done < count; ++done) {
    const auto plan = context.plan(context.params.transform);
    if (!plan || !context.succeeds(context.buffers.execute(*plan), "executing")) return false;
    wait_for_gpu();
  }
  return true;
}

std::vector<Block> take_all_memory() {
  std::vector<Block> held;
  for (auto bytes = std::size_t{1} << 40U; bytes >= 512;) {
    void* address = nullptr;
    const auto status = cudaMalloc(&address, bytes);
    if (status == cudaSuccess) {
      held.emplace_back(static_cast<std::byte*>(address), [](std::byte* block) { cudaFree(block); });
      continue;
    }
    if (status != cudaErrorMemoryAllocation) check(status, "filling the GPU");
    cudaGetLastError();
    bytes /= 2;
  }
  return held;
}

}  // namespace

// A leak grows in both halves of the cycles. A cache that fills, or a pool that takes a granule, grows in only one.
void test_leak(TestContext& context) {
  // The tolerance is smaller than any table or kernel of a plan.
  constexpr double heap_bytes_per_cycle = 1024;
  const auto half = (context.params.cycles + 1) / 2;
  if (!cycle(context, 2)) return;
  const auto start = bytes_in_use();
  if (!cycle(context, half)) return;
  const auto middle = bytes_in_use();
  if (!cycle(context, half)) return;
  const auto end = bytes_in_use();

  const auto judge = [&](const char* metric, double BytesInUse::* bytes, double tolerance, const char* place) {
    const double growth = std::max(0.0, std::min(middle.*bytes - start.*bytes, end.*bytes - middle.*bytes));
    // Only the excess is recorded, or a comparison would take noise within the tolerance for a growing error.
    context.collector.expect_none(metric, std::max(0.0, growth - tolerance),
                                  fmt::format("every {} plans left {} more in use on the {}", half,
                                              format_bytes(static_cast<std::uint64_t>(growth)), place));
  };
  judge("card_growth", &BytesInUse::gpu_bytes, granule_bytes / 2.0, "GPU");
  judge("heap_growth", &BytesInUse::heap_bytes, heap_bytes_per_cycle * static_cast<double>(half), "host");
  context.run(context.buffers, "after many plans");
}

void test_exhaust(TestContext& context) {
  // cuFFT has not planned this length before, so it must also load code for it.
  TransformBuffers unseen(longer(context.params.transform), context.executor);
  {
    const auto held = take_all_memory();
    fft::CufftPlan same({.transform = context.params.transform});
    context.collector.observe("plan_on_full_card", same.make() == CUFFT_SUCCESS ? "made" : "refused");
    fft::CufftPlan other({.transform = unseen.transform()});
    context.collector.observe("new_plan_on_full_card", other.make() == CUFFT_SUCCESS ? "made" : "refused");
  }
  context.run(context.buffers, "after memory had run out");
  context.run(unseen, "for a length first planned while memory had run out");
}

}  // namespace gpuqual::contract
