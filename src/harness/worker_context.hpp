#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "gpu/device.hpp"
#include "harness/memory_amount.hpp"
#include "harness/memory_limiter.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {

/// What the cases of one process share.
class WorkerContext {
 public:
  /// With a cap, each case is left only that much device memory.
  explicit WorkerContext(std::function<Gpu()> open = open_gpu, std::optional<std::uint64_t> cap_bytes = {})
      : open_(std::move(open)), cap_bytes_(cap_bytes) {}

  /// Opened on first use, so that a process which runs only host cases never starts CUDA.
  Gpu& gpu();
  /// Null for a case on the host, and where the GPU is not ready.
  Device* device_for(const Description& description);

  /// What the GPU shows now, or showed within the last second if it had other jobs then. Asking takes the driver
  /// longer than a small case does, and it answers one process at a time.
  Conditions sample_gpu_state();

  [[nodiscard]] std::optional<std::uint64_t> cap_bytes() const { return cap_bytes_; }
  /// Holds all of the GPU but the cap, from now on. Null if there is no cap, or no device.
  MemoryLimiter* impose_cap(Device* device);
  void lift_cap() { limiter_.reset(); }

  /// The GPU memory that is held to impose the cap.
  [[nodiscard]] std::uint64_t limiter_bytes() const { return limiter_ ? limiter_->held_bytes() : 0; }
  /// The host memory that the harness holds from case to case.
  [[nodiscard]] std::uint64_t own_host_bytes() const {
    return gpu_ && gpu_->device ? gpu_->device->staging_bytes() : 0;
  }
  /// What the references of earlier timed cases have left in the process.
  MemoryAmount& kept_by_references() { return kept_by_references_; }

  void note_freed(std::uint64_t bytes) { freed_bytes_ += bytes; }
  /// Waits if much was freed since the last call: the GPU is slower for a while after that.
  void settle();

 private:
  std::function<Gpu()> open_;
  std::optional<Gpu> gpu_;
  std::optional<std::uint64_t> cap_bytes_;
  std::optional<MemoryLimiter> limiter_;  // after the GPU, whose memory it holds
  Conditions last_sample_;
  Stopwatch since_sample_;
  std::uint64_t freed_bytes_ = 0;
  MemoryAmount kept_by_references_;
};

/// Adds to `seen` what the GPU shows now.
void observe(Conditions now, Conditions& seen);
/// Does nothing for a null device.
void observe(Device* device, Conditions& seen);

}  // namespace gpuqual
