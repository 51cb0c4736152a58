#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "gpu/device.hpp"

namespace gpuqual {

/// Holds memory of a GPU, so that what runs there meets a real shortage. No meter may be counting during a call.
class MemoryLimiter {
 public:
  /// Holds all that the driver hands out. That is less than it counts as free, by an amount that varies.
  explicit MemoryLimiter(Device& device);

  /// Holds more or less, until at most so much can be allocated, and as nearly that as it can arrange.
  void leave_free(std::uint64_t bytes);
  /// Gives back so much, for good.
  void loosen(std::uint64_t bytes) { leave_free(usable_bytes() + bytes); }
  /// Gives back so much while `step` runs. Whatever the step then keeps is charged to the ballast.
  void lend(std::uint64_t bytes, const std::function<void()>& step);

  [[nodiscard]] std::uint64_t held_bytes() const;
  /// What it has given back to the GPU since the last call, if only to take it again.
  std::uint64_t take_freed_bytes() { return std::exchange(freed_bytes_, 0); }

 private:
  struct Piece {
    Block block;
    std::uint64_t bytes;
  };

  [[nodiscard]] std::uint64_t usable_bytes() const;
  /// False if the GPU refuses even one granule.
  bool hold_up_to(std::uint64_t bytes);

  Device& device_;
  std::vector<Piece> pieces_;
  std::uint64_t unallocatable_bytes_ = 0;  // counted as free, and never handed out
  std::uint64_t freed_bytes_ = 0;
};

}  // namespace gpuqual
