#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "gpu/device.hpp"
#include "harness/memory_account.hpp"
#include "harness/memory_limiter.hpp"
#include "util/stopwatch.hpp"

namespace gpuqual {

/// The state that all the cases of one worker process share.
class WorkerContext {
 public:
  /// With a cap, each case is left only that much device memory.
  explicit WorkerContext(std::function<Gpu()> open = open_gpu, std::optional<std::uint64_t> cap_bytes = {})
      : open_(std::move(open)), cap_bytes_(cap_bytes) {}

  /// The GPU is opened on first use, so that a process which runs only host cases never starts CUDA.
  Gpu& gpu();
  /// Returns null for a case on the host, or if the GPU is not ready.
  Device* device_for(const Description& description);

  /// Returns the GPU's current state. A sample that showed other jobs is reused for a second, because the query takes
  /// longer than a small case, and the driver serves one process at a time.
  Conditions sample_gpu_state();

  [[nodiscard]] std::optional<std::uint64_t> cap_bytes() const { return cap_bytes_; }
  /// Allocates all GPU memory beyond the cap, and keeps it. Returns null if there is no cap or no device.
  MemoryLimiter* impose_cap(Device* device);
  void lift_cap() { limiter_.reset(); }

  /// The GPU memory that is held to impose the cap.
  [[nodiscard]] std::uint64_t limiter_bytes() const { return limiter_ ? limiter_->held_bytes() : 0; }
  /// The host memory that the harness holds from case to case.
  [[nodiscard]] std::uint64_t own_host_bytes() const {
    return gpu_ && gpu_->device ? gpu_->device->staging_bytes() : 0;
  }
  /// The memory that the references of earlier timed cases have left allocated in the process.
  MemoryAmount& kept_by_references() { return kept_by_references_; }

  void note_freed(std::uint64_t bytes) { freed_bytes_ += bytes; }
  /// Sleeps if much GPU memory was freed since the last call, because the GPU is slower for a while after that.
  void wait_after_large_free();

 private:
  std::function<Gpu()> open_;
  std::optional<Gpu> gpu_;
  std::optional<std::uint64_t> cap_bytes_;
  std::optional<MemoryLimiter> limiter_;  // destroyed before the GPU, whose memory it holds
  Conditions last_sample_;
  Stopwatch since_sample_;
  std::uint64_t freed_bytes_ = 0;
  MemoryAmount kept_by_references_;
};

/// Updates `seen` to `now`, but keeps the highest figures for other processes and every throttle reason seen so far.
void observe(Conditions now, Conditions& seen);
/// Updates `seen` with the device's current conditions. Does nothing for a null device.
void observe(Device* device, Conditions& seen);

}  // namespace gpuqual
