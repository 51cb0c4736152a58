#pragma once

#include "gpu/cuda/launch.cuh"
#include "workloads/rbf/kernels/batch.hpp"

/// Helpers that write the matrices for a vendor library at full memory bandwidth. A block takes enough points to give
/// every thread several entries, and its threads write consecutive addresses.
namespace gpuqual::rbf {

/// Divides by multiplying with a reciprocal. It is exact while dividend times divisor is below 2^32.
class Divisor {
 public:
  explicit Divisor(int value) : value_(value), reciprocal_(value > 1 ? 0xffffffffU / value + 1 : 0) {}

  /// Returns the quotient and the remainder.
  __device__ int2 divide(int dividend) const {
    const int quotient = value_ > 1 ? static_cast<int>(__umulhi(dividend, reciprocal_)) : dividend;
    return {quotient, dividend - quotient * value_};
  }

 private:
  int value_;
  unsigned reciprocal_;
};

struct Assembly {
  Assembly(int matrix_order, int sites_per_point)
      : order(matrix_order),
        sites(sites_per_point),
        points_per_block(std::clamp(4096 / std::max(order * order, 1), 1, 128)),
        by_order(order),
        by_sites(sites) {}

  Grid grid(const Batch& batch, std::size_t site_bytes) const {
    return {blocks_covering(batch.count, points_per_block), threads_per_block, site_bytes * sites * points_per_block};
  }

  __device__ std::uint64_t first_point() const { return std::uint64_t{blockIdx.x} * points_per_block; }

  __device__ Batch share_of(const Batch& batch) const {
    return batch.slice(first_point(), min(batch.count - first_point(), static_cast<std::uint64_t>(points_per_block)));
  }

  /// Calls `work(index, point, item)` for each item of the block's points. Each point has `divisor` items.
  template <class Work>
  __device__ static void for_each(int items, const Divisor& divisor, Work work) {
    for (int index = threadIdx.x; index < items; index += blockDim.x) {
      const int2 parts = divisor.divide(index);
      work(index, parts.x, parts.y);
    }
  }

  /// Calls `work(index, point, row, column)` for the entries of the block's matrices.
  template <class Work>
  __device__ void for_each_entry(int points, Work work) const {
    for_each(points * order * order, by_order, [&](int index, int columns, int row) {
      const int2 parts = by_order.divide(columns);
      work(index, parts.x, row, parts.y);
    });
  }

  int order;
  int sites;
  int points_per_block;
  Divisor by_order;
  Divisor by_sites;
};

}  // namespace gpuqual::rbf
