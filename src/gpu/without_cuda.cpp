#include "gpu/device.hpp"
#include "util/host.hpp"

namespace gpuqual {

Gpu open_gpu() {
  if (!nvidia_gpu_present()) return {.info = {.state = GpuState::absent, .problem = "no NVIDIA GPU is present"}};
  return {.info = {.state = GpuState::broken,
                   .problem = "gpuqual was built without CUDA. Install a toolkit from "
                              "https://developer.nvidia.com/cuda-downloads and build again."}};
}

}  // namespace gpuqual
