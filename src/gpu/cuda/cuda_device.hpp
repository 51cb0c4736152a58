#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "gpu/device.hpp"
#include "gpu/nvml.hpp"

namespace gpuqual {

/// For a process that has its context. `at_start` is who was on the GPU just before it got it.
std::unique_ptr<Device> make_cuda_device(const NvmlGpu& gpu, const Others& at_start, std::uint64_t l2_bytes);

}  // namespace gpuqual
