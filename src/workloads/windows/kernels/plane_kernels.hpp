#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "workloads/windows/kernels/layout.hpp"

/// The stages around cuFFT's inverse transform, for `float` and `double`. Arrays are aligned to 16 bytes.
namespace gpuqual::windows {

/// Makes each of the complex numbers of `second` conj(first) * second * scale.
template <class Real>
cudaError_t multiply_spectra(const Real* first, Real* second, std::uint64_t count, Real scale, cudaStream_t stream);

/// Each plane starts with a shift of zero.
template <class Real>
cudaError_t find_peaks(const Real* planes, Size window, std::uint64_t count, const Content* first,
                       const Content* second, Vector* vectors, cudaStream_t stream);

}  // namespace gpuqual::windows
