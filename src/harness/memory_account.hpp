#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "gpu/device.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// Turns a meter's readings into the `MemoryUse` of a case.
///
/// Memory that outlives the first cycle of planning and release is either a leak or something that the library
/// allocates once in a process. A second cycle tells them apart, and gives figures that do not depend on which case
/// came first.
class MemoryAccount {
 public:
  /// With a null meter it measures nothing. If `device` is given, it also measures the GPU memory that the case uses
  /// beyond its allocations; no other process may then be using the GPU.
  MemoryAccount(Meter* meter, Device* device)
      : meter_(meter), device_(device), free_at_start_bytes_(device == nullptr ? 0 : device->free_bytes()) {}

  void note_allocated(std::uint64_t data_bytes);
  void begin_cycle();
  /// Call this after a launch. `data_bytes` includes any buffers that the plan added.
  void note_ready(std::uint64_t data_bytes);
  void end_cycle();
  [[nodiscard]] bool needs_second_cycle() const;

  /// The GPU memory that loaded code and the driver's rounding currently take, or 0 without a device.
  [[nodiscard]] std::uint64_t untraced_bytes(std::uint64_t data_bytes) const;

  /// Fills in what has been measured so far.
  void write_to(MemoryUse& use) const;

 private:
  /// Each member is relative to the memory level at the start of the cycle.
  struct Cycle {
    std::int64_t held_bytes = 0;
    std::int64_t peak_bytes = 0;
    std::int64_t left_bytes = 0;
  };

  std::int64_t take_peak_bytes();

  Meter* meter_;
  Device* device_;
  std::uint64_t free_at_start_bytes_;
  std::uint64_t most_untraced_bytes_ = 0;
  std::int64_t highest_bytes_ = 0;
  std::optional<std::uint64_t> data_bytes_;
  Cycle allocation_;
  std::int64_t start_bytes_ = 0;
  std::int64_t held_bytes_ = 0;
  std::vector<Cycle> cycles_;
};

/// A level of memory use, or the difference between two.
struct MemoryAmount {
  std::int64_t gpu_bytes = 0;
  std::int64_t host_bytes = 0;

  friend MemoryAmount operator-(const MemoryAmount& left, const MemoryAmount& right) {
    return {.gpu_bytes = left.gpu_bytes - right.gpu_bytes, .host_bytes = left.host_bytes - right.host_bytes};
  }
};

/// A difference of levels can be negative, for example when another program frees memory between the two readings.
inline std::uint64_t at_least_zero(std::int64_t bytes) {
  return static_cast<std::uint64_t>(std::max<std::int64_t>(bytes, 0));
}

}  // namespace gpuqual
