#pragma once

#include "gpu/cuda/cuda_spaces.hpp"
#include "workloads/fft/reference/passes.hpp"

namespace gpuqual::fft {

/// Runs passes as kernels in one stream.
class DeviceExecutor final : public Executor {
 public:
  explicit DeviceExecutor(cudaStream_t stream) : stream_(stream), space_(stream) {}

  void write(const Writing& pass) override;
  Findings read(const Reading& pass) override;
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override;

  DeviceSpace& space() { return space_; }

 private:
  cudaStream_t stream_;
  DeviceSpace space_;
};

}  // namespace gpuqual::fft
