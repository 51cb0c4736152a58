#pragma once

#include <algorithm>
#include <cstdint>

#include "gpu/cuda/launch.cuh"
#include "workloads/common/kernels/warp.cuh"

/// For kernels in which a block works through one window after another.
namespace gpuqual::windows {

inline constexpr unsigned most_threads = 1024;

/// Neighbouring values that move in one access.
template <class Real, int Length>
struct alignas(Length * sizeof(Real)) Run {
  Real values[Length];
};

template <class Real>
inline constexpr int widest_run = 16 / sizeof(Real);

/// Gives each thread about eight of the widest runs of a job.
template <class Real>
Grid grid_for(std::uint64_t jobs, std::uint64_t pixels_a_job) {
  constexpr std::uint64_t most_blocks = 1 << 15;
  const auto warps =
      std::min(blocks_covering(pixels_a_job, 8 * widest_run<Real> * warp_size), most_threads / warp_size);
  return {.blocks = static_cast<unsigned>(std::min(jobs, most_blocks)), .threads = warps * warp_size};
}

/// Every thread gets the result, and the same one on every run.
template <template <class> class Operation, class T>
__device__ T block_reduce(T value) {
  __shared__ T of_warps[most_threads / warp_size];
  value = warp_reduce<Operation>(value);
  __syncthreads();
  if (lane() == 0) of_warps[threadIdx.x / warp_size] = value;
  __syncthreads();
  value = of_warps[0];
  for (int other = 1; other < warps(); ++other) value = Operation<T>()(value, of_warps[other]);
  return value;
}

}  // namespace gpuqual::windows
