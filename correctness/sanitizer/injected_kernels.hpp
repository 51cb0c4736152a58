#pragma once

#include <cuda_runtime_api.h>

namespace gpuqual {

/// Copies `*from` to `*to`, whether or not that is allocated.
cudaError_t read_word(const int* from, int* to, cudaStream_t stream);
/// Two warps write and read one word of shared memory, with no barrier.
cudaError_t race_for_word(int* to, cudaStream_t stream);

}  // namespace gpuqual
