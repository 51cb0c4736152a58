#pragma once

#include <cuda_runtime_api.h>

#include "workloads/fft/reference/passes.hpp"

namespace gpuqual::fft {

/// Each block of a reading pass has its own `Findings`. This many blocks saturate any GPU.
inline constexpr unsigned findings_parts = 2048;

[[nodiscard]] cudaError_t enqueue(const Writing& pass, cudaStream_t stream);
/// Merges the results into `parts`, a device array of `findings_parts` elements.
[[nodiscard]] cudaError_t enqueue(const Reading& pass, Findings* parts, cudaStream_t stream);

}  // namespace gpuqual::fft
