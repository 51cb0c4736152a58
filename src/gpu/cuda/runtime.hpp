#pragma once

#include <memory>

#include "gpuqual/cuda.hpp"

// Owners of streams and events, and queries of the current GPU, through the CUDA runtime.
namespace gpuqual {

/// Owns a CUDA runtime object, such as a stream or an event.
template <class Object>
using Owned = std::unique_ptr<Object, cudaError_t (*)(Object*)>;

inline Owned<CUstream_st> make_stream(unsigned flags) {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, flags), "creating a stream");
  return {stream, cudaStreamDestroy};
}

inline Owned<CUevent_st> make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "creating an event");
  return {event, cudaEventDestroy};
}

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

/// The current GPU's compute capability, as 90 for 9.0.
inline int compute_capability() {
  return 10 * gpu_attribute(cudaDevAttrComputeCapabilityMajor) + gpu_attribute(cudaDevAttrComputeCapabilityMinor);
}

}  // namespace gpuqual
