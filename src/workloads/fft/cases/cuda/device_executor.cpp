#include "workloads/fft/cases/cuda/device_executor.hpp"

#include <vector>

#include "gpu/memory_space.hpp"
#include "gpuqual/cuda.hpp"
#include "workloads/fft/cases/cuda/pass_kernels.hpp"

namespace gpuqual::fft {

void DeviceExecutor::write(const Writing& pass) { check(enqueue(pass, stream_), "writing an array"); }

Findings DeviceExecutor::read(const Reading& pass) {
  std::vector<Findings> parts(findings_parts);
  const auto bytes = std::as_writable_bytes(std::span(parts));
  const auto on_gpu = space_.allocate(bytes.size());
  space_.fill_pattern({on_gpu.get(), bytes.size()}, {});
  check(enqueue(pass, block_as<Findings>(on_gpu), stream_), "checking an array");
  space_.read(on_gpu.get(), bytes);
  Findings total;
  for (const auto& part : parts) total.merge(part);
  return total;
}

std::unique_ptr<Buffer> DeviceExecutor::allocate(std::size_t bytes) {
  return std::make_unique<BlockBuffer>(space_, bytes);
}

}  // namespace gpuqual::fft
