#include "gpu/allocation_tracker.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace gpuqual {

void AllocationTracker::allocated(std::uint64_t address, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  // One driver function may allocate through another, and both report it.
  if (!counting_ || !live_.emplace(address, bytes).second) return;
  level_ += bytes;
  peak_ = std::max(peak_, level_);
}

void AllocationTracker::freed(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  if (const auto entry = live_.extract(address)) level_ -= entry.mapped();
}

void AllocationTracker::refused(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (counting_) failed_level_ = level_ + std::min(bytes, std::numeric_limits<std::uint64_t>::max() / 2);
}

void AllocationTracker::count(bool counting) {
  const std::scoped_lock lock(mutex_);
  counting_ = counting;
  // A refusal that the library got over must not excuse a later error.
  failed_level_.reset();
}

std::int64_t AllocationTracker::level_bytes() {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::int64_t>(level_);
}

std::int64_t AllocationTracker::take_peak_bytes() {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::int64_t>(std::exchange(peak_, level_));
}

std::optional<std::uint64_t> AllocationTracker::failed_level_bytes() const {
  const std::scoped_lock lock(mutex_);
  return failed_level_;
}

}  // namespace gpuqual
