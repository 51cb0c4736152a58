#pragma once

#include <cuda_runtime_api.h>

#include "fixtures/fft/input.hpp"

namespace gpuqual::fft {

/// Enqueues the device's equivalent of `Input::fill`.
template <class Real>
[[nodiscard]] cudaError_t fill_on_device(const Input& input, Real* array, cudaStream_t stream);

}  // namespace gpuqual::fft
