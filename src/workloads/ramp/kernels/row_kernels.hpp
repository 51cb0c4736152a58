#pragma once

#include <cuda_runtime_api.h>

#include "workloads/ramp/kernels/chunk.hpp"

// Each function enqueues one kernel and does not wait for it. `Real` is float or double.
namespace gpuqual::ramp {

/// Computes the spectrum of the ramp, truncated to a row's width, times `scale`. It is real because the ramp is even.
template <class Real>
cudaError_t compute_response(const Chunk& chunk, double scale, Real* response, cudaStream_t stream);

/// Copies the rows into `padded`, and fills the rest of it with zeros.
template <class Real>
cudaError_t pad_rows(const Chunk& chunk, const Real* rows, Real* padded, cudaStream_t stream);

template <class Real>
cudaError_t weight_spectra(const Chunk& chunk, const Real* response, Real* spectra, cudaStream_t stream);

template <class Real>
cudaError_t crop_rows(const Chunk& chunk, const Real* padded, Real* rows, cudaStream_t stream);

}  // namespace gpuqual::ramp
