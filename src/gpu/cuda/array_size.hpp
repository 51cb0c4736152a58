#pragma once

#include <cuda.h>

#include <cstdint>

namespace gpuqual {

/// The total size of the elements of a CUDA array with `levels` mipmap levels. It excludes padding, which the driver
/// does not report. It is 0 for a sparse or deferred array, whose memory comes from cuMemCreate.
std::uint64_t array_bytes(const CUDA_ARRAY3D_DESCRIPTOR& array, unsigned levels = 1);

}  // namespace gpuqual
