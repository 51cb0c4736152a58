#pragma once

#include <cufft.h>

#include "util/host_block.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// LTO callbacks that multiply each element by `weight_at` its offset. They find the weights through the caller's
/// pointer, so that it is tested too.
class Callbacks {
 public:
  /// Throws Unsupported unless the library has LTO callbacks, and an NVRTC to compile them for it.
  static void require();

  Callbacks();

  /// Gives a handle, before it is planned, the callbacks of `transform`. The plan must not outlive this object.
  [[nodiscard]] cufftResult attach(cufftHandle handle, const Transform& transform);

 private:
  Block weights_;
  void* caller_info_ = nullptr;  // cuFFT takes its address
};

}  // namespace gpuqual::fft
