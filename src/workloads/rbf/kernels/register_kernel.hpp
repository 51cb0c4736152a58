#pragma once

#include <cuda_runtime_api.h>

#include "workloads/rbf/kernels/batch.hpp"

namespace gpuqual::rbf {

inline constexpr int register_kernel_max_neighbours = 32;

/// The fused solver for small stencils: one to eight lanes for each point, with the matrix in their registers.
cudaError_t solve_in_registers(const Batch& batch, cudaStream_t stream);

}  // namespace gpuqual::rbf
