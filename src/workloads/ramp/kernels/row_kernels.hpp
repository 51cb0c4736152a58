#pragma once

#include <cuda_runtime_api.h>

#include "workloads/ramp/kernels/chunk.hpp"

// Each only enqueues. `Real` is float or double.
namespace gpuqual::ramp {

/// The spectrum of the ramp's taps that reach within a row, times `scale`. It is real, since the ramp is even.
template <class Real>
cudaError_t compute_response(const Chunk& chunk, double scale, Real* response, cudaStream_t stream);

/// Writes all of `padded`: the rows, and zeros around them.
template <class Real>
cudaError_t pad_rows(const Chunk& chunk, const Real* rows, Real* padded, cudaStream_t stream);

template <class Real>
cudaError_t weight_spectra(const Chunk& chunk, const Real* response, Real* spectra, cudaStream_t stream);

template <class Real>
cudaError_t crop_rows(const Chunk& chunk, const Real* padded, Real* rows, cudaStream_t stream);

}  // namespace gpuqual::ramp
