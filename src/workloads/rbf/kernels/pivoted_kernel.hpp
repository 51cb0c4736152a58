#pragma once

#include <cuda_runtime_api.h>

#include "workloads/rbf/kernels/batch.hpp"

namespace gpuqual::rbf {

/// Up to this order of the full system a block has 128 threads, and beyond it 512.
inline constexpr int small_pivoted_order = 64;

struct PivotedPlan {
  unsigned blocks = 0;
  double* matrices = nullptr;  ///< n x (n + 1) for each block, where n is the order of the full system.
  Status success = Status::solved_again;
};

/// Settles every point that is `pending`, by LU with partial pivoting. Each block takes an equal share of the points.
cudaError_t settle_pending(const Batch& batch, const PivotedPlan& plan, cudaStream_t stream);

}  // namespace gpuqual::rbf
