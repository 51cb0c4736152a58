#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "gpu/device.hpp"

namespace gpuqual {

/// Imposes --memory by allocating the rest of the GPU, so that a case gets real out-of-memory errors. Turn off the
/// meter's counting before calling any member.
class MemoryLimiter {
 public:
  /// Allocates all the memory it can. That is less than the driver reports as free, by an amount that varies.
  explicit MemoryLimiter(Device& device);

  /// Allocates or frees memory until at most `bytes`, and as close to that as possible, remain to be allocated.
  void leave_free(std::uint64_t bytes);
  void raise_cap(std::uint64_t bytes) { leave_free(usable_bytes() + bytes); }
  /// Raises the cap by `bytes` while `step` runs. Memory that the step keeps does not count against the cap afterwards.
  void raise_cap_during(std::uint64_t bytes, const std::function<void()>& step);

  [[nodiscard]] std::uint64_t held_bytes() const;
  /// Returns how much the limiter has freed since the last call, including memory that it then allocated again.
  std::uint64_t take_freed_bytes() { return std::exchange(freed_bytes_, 0); }

 private:
  struct Piece {
    Block block;
    std::uint64_t bytes;
  };

  [[nodiscard]] std::uint64_t usable_bytes() const;
  /// Allocates one piece of at most `bytes`. Returns false if not even one granule can be allocated.
  bool hold_up_to(std::uint64_t bytes);

  Device& device_;
  std::vector<Piece> pieces_;
  std::uint64_t unallocatable_bytes_ = 0;  // the driver reports this much as free but never allocates it
  std::uint64_t freed_bytes_ = 0;
};

}  // namespace gpuqual
