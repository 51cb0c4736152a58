#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/cuda/launch.cuh"
#include "workloads/common/kernels/warp.cuh"

/// Helpers for kernels in which each block processes one window after another.
namespace gpuqual::windows {

inline constexpr unsigned max_block_threads = 1024;

/// Consecutive values that are loaded or stored in one vectorised access.
template <class Real, int Length>
struct alignas(Length * sizeof(Real)) Pack {
  Real values[Length];
};

template <class Real>
inline constexpr int widest_pack = 16 / sizeof(Real);

/// Sizes a launch in which a block does one job at a time, and each thread handles about eight 16-byte packs of it.
template <class Real>
Grid grid_for(std::uint64_t jobs, std::uint64_t pixels_per_job) {
  constexpr std::uint64_t max_blocks = 1 << 15;
  const auto warps =
      std::min(blocks_covering(pixels_per_job, 8 * widest_pack<Real> * warp_size), max_block_threads / warp_size);
  return {.blocks = static_cast<unsigned>(std::min(jobs, max_blocks)), .threads = warps * warp_size};
}

/// Reduces `value` over the block in a fixed order, so the result is deterministic. Every thread receives it.
template <template <class> class Operation, class T>
__device__ T block_reduce(T value) {
  __shared__ T warp_results[max_block_threads / warp_size];
  value = warp_reduce<Operation>(value);
  __syncthreads();
  if (lane() == 0) warp_results[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = warp_results[0];
  for (int other = 1; other < warps(); ++other) value = Operation<T>()(value, warp_results[other]);
  return value;
}

}  // namespace gpuqual::windows
