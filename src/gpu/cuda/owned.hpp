#pragma once

#include <memory>

#include "gpuqual/cuda.hpp"

namespace gpuqual {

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

}  // namespace gpuqual
