#include "workloads/common/kernels/gpu_limits.hpp"

#include "gpu/cuda/runtime.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

unsigned attribute(cudaDeviceAttr name) { return static_cast<unsigned>(gpu_attribute(name)); }

std::size_t shared_bytes_per_block() {
  const std::uint64_t bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  return std::min(bytes, parse_unsigned(environment(shared_bytes_variable)).value_or(bytes));
}

}  // namespace

GpuLimits current_gpu() {
  constexpr double h100_multiprocessors = 132;
  constexpr double h100_fp32_to_fp64 = 2;
  const auto multiprocessors = attribute(cudaDevAttrMultiProcessorCount);
  const auto fp32_to_fp64 = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  return {.multiprocessors = multiprocessors,
          .shared_bytes_per_block = shared_bytes_per_block(),
          .fp64_speed = multiprocessors / h100_multiprocessors * h100_fp32_to_fp64 / fp32_to_fp64};
}

std::uint64_t items_per_launch(const GpuLimits& gpu, double h100_ns_per_item) {
  constexpr double launch_ns = 20e6;
  return std::max<std::uint64_t>(static_cast<std::uint64_t>(launch_ns * gpu.fp64_speed / h100_ns_per_item), 1);
}

}  // namespace gpuqual
