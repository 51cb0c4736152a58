#pragma once

#include "gpuqual/cuda.hpp"

namespace gpuqual {

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current device");
  return device;
}

inline int gpu_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "asking for a property of the GPU");
  return value;
}

/// 90 for 9.0.
inline int compute_capability() {
  return 10 * gpu_attribute(cudaDevAttrComputeCapabilityMajor) + gpu_attribute(cudaDevAttrComputeCapabilityMinor);
}

}  // namespace gpuqual
