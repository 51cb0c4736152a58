#pragma once

#include <cufft.h>

#include "util/host_block.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// LTO callbacks that multiply each element by `weight_at(offset)`. They read the weights through cuFFT's `callerInfo`
/// pointer, so that this is tested too.
class Callbacks {
 public:
  /// Throws Unsupported unless the library has LTO callbacks, and an NVRTC to compile them for it.
  static void require();

  Callbacks();

  /// Sets the callbacks of `transform` on a handle that is not yet planned. The plan must not outlive this object.
  [[nodiscard]] cufftResult attach(cufftHandle handle, const Transform& transform);

 private:
  Block weights_;
  void* caller_info_ = nullptr;  // cuFFT is given the address of this pointer.
};

}  // namespace gpuqual::fft
