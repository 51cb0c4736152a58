#include "gpu/sampled_meter.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace gpuqual {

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
