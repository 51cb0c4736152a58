#include "gpu/meter.hpp"

#include <algorithm>
#include <chrono>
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

void AllocationTracker::allocation_failed(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (counting_) failed_level_ = level_ + std::min(bytes, std::numeric_limits<std::uint64_t>::max() / 2);
}

void AllocationTracker::count(bool counting) {
  const std::scoped_lock lock(mutex_);
  counting_ = counting;
  // A failed allocation that the library recovered from must not make a later error look like out of memory.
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

SampledMeter::SampledMeter(FreeBytes free_bytes)
    : free_bytes_(std::move(free_bytes)), poller_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          std::this_thread::sleep_for(std::chrono::microseconds(500));
          const std::scoped_lock lock(mutex_);
          if (counting_) sample();
        }
      }) {}

void SampledMeter::sample() {
  const auto free = free_bytes_();
  if (!free) return;
  if (counting_ && last_free_) level_ += static_cast<std::int64_t>(*last_free_) - static_cast<std::int64_t>(*free);
  last_free_ = free;
  peak_ = std::max(peak_, level_);
}

void SampledMeter::count(bool counting) {
  const std::scoped_lock lock(mutex_);
  sample();
  counting_ = counting;
}

std::int64_t SampledMeter::level_bytes() {
  const std::scoped_lock lock(mutex_);
  sample();
  return level_;
}

std::int64_t SampledMeter::take_peak_bytes() {
  const std::scoped_lock lock(mutex_);
  sample();
  return std::exchange(peak_, level_);
}

}  // namespace gpuqual
