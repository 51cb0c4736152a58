#pragma once

#include "gpu/memory_space.hpp"
#include "workloads/fft/reference/passes.hpp"

namespace gpuqual::fft {

/// Runs passes on the CPU's threads.
class HostExecutor final : public Executor {
 public:
  void write(const Writing& pass) override;
  Findings read(const Reading& pass) override;
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override;

 private:
  HostSpace space_;
};

}  // namespace gpuqual::fft
