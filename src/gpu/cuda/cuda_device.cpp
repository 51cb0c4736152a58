#include "gpu/cuda/cuda_device.hpp"

#include <unistd.h>

#include <algorithm>

#include "gpu/cuda/cuda_spaces.hpp"
#include "gpu/cuda/owned.hpp"
#include "gpu/cuda/timer.hpp"
#include "gpu/cuda/tracer.hpp"
#include "gpu/sampled_meter.hpp"
#include "gpuqual/cuda.hpp"

namespace gpuqual {
namespace {

std::optional<std::uint64_t> query_free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  return cudaMemGetInfo(&free, &total) == cudaSuccess ? std::optional(free) : std::nullopt;
}

class CudaDevice final : public Device {
 public:
  CudaDevice(const NvmlGpu& gpu, Others at_start, std::uint64_t l2_bytes)
      : gpu_(gpu), at_start_(std::move(at_start)), device_space_(stream_.get()), timer_(stream_.get(), l2_bytes) {
    // The first kernel of a process fails if the build has no code for this GPU.
    device_space_.hash({})();
    capacity_bytes_ = free_bytes() + others().bytes;
  }

  [[nodiscard]] Stream stream() const override { return stream_.get(); }
  void synchronize(std::string_view doing) override { check(cudaDeviceSynchronize(), doing); }
  MemorySpace& device_space() override { return device_space_; }
  MemorySpace& pinned_space() override { return pinned_space_; }

  [[nodiscard]] std::uint64_t capacity_bytes() const override { return capacity_bytes_; }

  std::uint64_t free_bytes() override {
    const auto free = query_free_bytes();
    if (!free) check(cudaGetLastError(), "asking how much memory is free");
    return free.value_or(0);
  }

  Conditions conditions() override {
    auto conditions = gpu_.conditions();
    const auto seen = others();
    conditions.other_processes = seen.jobs;
    conditions.computing_processes = seen.computing;
    conditions.others_bytes = seen.bytes;
    return conditions;
  }

  std::string memory_tracing() override {
    if (!tracing_.empty()) return tracing_;
    try {
      tracer_.emplace();
      tracing_ = "on";
    } catch (const Error& error) {
      tracing_ = error.what();
    }
    return tracing_;
  }

  std::unique_ptr<Meter> start_meter() override {
    memory_tracing();
    return tracer_ ? tracer_->start_meter() : std::make_unique<SampledMeter>(query_free_bytes);
  }

  std::optional<std::uint64_t> process_bytes() override {
    const auto use = gpu_.use();
    const auto seen = others_beside(static_cast<unsigned>(getpid()), use, at_start_);
    // Without a figure for each process, a desktop's changing use would be taken for this process's.
    const bool itemized = std::ranges::any_of(use.compute, [](const auto& one) { return one.bytes.has_value(); });
    const auto excluded_bytes = seen.bytes + timer_.device_bytes();
    if (seen.jobs > 0 || (use.draws && !itemized) || use.used_bytes <= excluded_bytes) return std::nullopt;
    return use.used_bytes - excluded_bytes;
  }
  [[nodiscard]] std::uint64_t staging_bytes() const override { return timer_.host_bytes(); }

  std::optional<double> time_gated_ms(const Launch& launch) override { return timer_.gated_ms(launch); }
  double time_events_ms(const Launch& launch) override { return timer_.events_ms(launch); }
  double time_transfer_ms(std::span<std::byte> memory, Direction direction) override {
    return timer_.transfer_ms(memory, direction);
  }

 private:
  [[nodiscard]] Others others() const { return others_beside(static_cast<unsigned>(getpid()), gpu_.use(), at_start_); }

  NvmlGpu gpu_;
  Others at_start_;
  // It blocks, so that work which a library puts on the default stream still falls between the timer's events.
  Owned<CUstream_st> stream_ = make_stream(cudaStreamDefault);
  DeviceSpace device_space_;
  PinnedSpace pinned_space_;
  Timer timer_;
  std::uint64_t capacity_bytes_ = 0;
  std::string tracing_;  // empty until it is first asked for, so that a process which only times never loads CUPTI
  std::optional<Tracer> tracer_;
};

}  // namespace

std::unique_ptr<Device> make_cuda_device(const NvmlGpu& gpu, const Others& at_start, std::uint64_t l2_bytes) {
  return std::make_unique<CudaDevice>(gpu, at_start, l2_bytes);
}

}  // namespace gpuqual
