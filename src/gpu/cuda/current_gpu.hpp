#pragma once

#include "gpuqual/cuda.hpp"

namespace gpuqual {

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "asking for the current device");
  return device;
}

inline int card_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, current_device()), "asking for a property of the card");
  return value;
}

/// 90 for 9.0.
inline int compute_capability() {
  return 10 * card_attribute(cudaDevAttrComputeCapabilityMajor) + card_attribute(cudaDevAttrComputeCapabilityMinor);
}

}  // namespace gpuqual
