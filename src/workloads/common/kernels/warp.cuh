#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

/// Warp-level helpers. A block must consist of whole warps, and all lanes must make each call.
namespace gpuqual {

inline constexpr int warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffffU;

__device__ inline int lane() { return static_cast<int>(threadIdx.x % warp_size); }
/// The warp's index in its block. The shuffle tells the compiler that all lanes hold the same value.
__device__ inline int warp() { return __shfl_sync(all_lanes, static_cast<int>(threadIdx.x / warp_size), 0); }
__device__ inline int warps() { return static_cast<int>(blockDim.x / warp_size); }

/// Reduces over each team of `Lanes` consecutive lanes. Every lane gets its team's result.
template <int Lanes, template <class> class Operation, class T>
__device__ T team_reduce(T value) {
  namespace groups = cooperative_groups;
  return groups::reduce(groups::tiled_partition<Lanes>(groups::this_thread_block()), value, Operation<T>());
}

template <template <class> class Operation, class T>
__device__ T warp_reduce(T value) {
  return team_reduce<warp_size, Operation>(value);
}

/// Sums over each team of `Lanes` consecutive lanes.
template <int Lanes>
__device__ double team_sum(double value) {
#pragma unroll
  for (int apart = 1; apart < Lanes; apart *= 2) value += __shfl_xor_sync(all_lanes, value, apart);
  return value;
}

__device__ inline double warp_sum(double value) { return team_sum<warp_size>(value); }

template <class T>
__device__ T warp_min(T value) {
  return warp_reduce<cooperative_groups::less>(value);
}

template <class T>
__device__ T warp_max(T value) {
  return warp_reduce<cooperative_groups::greater>(value);
}

__device__ inline unsigned warp_or(unsigned bits) { return warp_reduce<cooperative_groups::bit_or>(bits); }

/// The block's dynamic shared memory.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ double2 dynamic_shared[];
  return reinterpret_cast<T*>(dynamic_shared);
}

}  // namespace gpuqual
