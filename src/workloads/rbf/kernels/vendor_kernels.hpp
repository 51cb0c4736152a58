#pragma once

#include <cuda_runtime_api.h>

#include "workloads/rbf/kernels/batch.hpp"

/// What comes before and after a vendor library's batched calls. Assembling sets each point's status, and finishing
/// changes it to `pending` where the library's answer cannot be trusted.
namespace gpuqual::rbf {

/// The arrays of a batch, point after point, with no padding. Matrices are column-major.
struct VendorArrays {
  double* matrices = nullptr;
  double* sides = nullptr;  ///< The right-hand sides, which solving replaces with the solutions.
  int* info = nullptr;
};

cudaError_t assemble_full(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream);
cudaError_t finish_lu(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream);
/// Multiplies each inverse by its right-hand side.
cudaError_t finish_inverse(const Batch& batch, const VendorArrays& arrays, const double* inverses, cudaStream_t stream);

/// The lower triangle of S; as sides, the columns of B and then S(., p).
cudaError_t assemble_reduced(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream);
cudaError_t finish_cholesky(const Batch& batch, const VendorArrays& arrays, cudaStream_t stream);

}  // namespace gpuqual::rbf
