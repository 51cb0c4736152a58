#pragma once

#include <cstdint>
#include <vector>

#include "gpu/device.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// Turns a meter's readings into the figures of a case.
///
/// What outlives the first cycle of planning and release is either a leak or something that the library allocates once
/// in a process. A second cycle tells them apart, and gives figures that do not depend on which case came first.
class MemoryAccount {
 public:
  /// With a null meter it measures nothing. With a device, which no other process may be using, it also measures what
  /// the case takes of the GPU beyond its allocations.
  MemoryAccount(Meter* meter, Device* device)
      : meter_(meter), device_(device), free_at_start_bytes_(device == nullptr ? 0 : device->free_bytes()) {}

  void note_allocated(std::uint64_t data_bytes);
  void begin_cycle();
  /// The case has launched, and could again. Its plan may have added buffers.
  void note_ready(std::uint64_t data_bytes);
  void end_cycle();
  [[nodiscard]] bool needs_second_cycle() const;

  /// Loaded code and the driver's rounding, as they are now. 0 without a device.
  [[nodiscard]] std::uint64_t untraced_bytes(std::uint64_t data_bytes) const;

  /// Fills in what has been measured so far.
  void write_to(MemoryUse& use) const;

 private:
  /// Each is relative to the level at the start of the cycle.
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

}  // namespace gpuqual
