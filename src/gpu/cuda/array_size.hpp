#pragma once

#include <cuda.h>

#include <cstdint>

namespace gpuqual {

/// The size of the elements of a CUDA array with `levels` mipmap levels. The driver does not report the padding that
/// it adds. 0 for a sparse or deferred array, whose memory comes from cuMemCreate.
std::uint64_t array_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array, unsigned levels = 1);

}  // namespace gpuqual
