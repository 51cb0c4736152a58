#pragma once

#include <cuda_runtime_api.h>

#include "workloads/fft/reference/passes.hpp"

namespace gpuqual::fft {

/// Enough blocks to fill any GPU.
inline constexpr unsigned findings_parts = 2048;

[[nodiscard]] cudaError_t enqueue(const Writing& pass, cudaStream_t stream);
/// Merges what it finds into the `findings_parts` of `parts`.
[[nodiscard]] cudaError_t enqueue(const Reading& pass, Findings* parts, cudaStream_t stream);

}  // namespace gpuqual::fft
