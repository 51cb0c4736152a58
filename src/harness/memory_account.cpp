#include "harness/memory_account.hpp"
#include "util/numeric.hpp"

#include <algorithm>

namespace gpuqual {

void MemoryAccount::note_allocated(std::uint64_t data_bytes) {
  if (meter_ == nullptr) return;
  data_bytes_ = data_bytes;
  allocation_ = {.held_bytes = meter_->level_bytes(), .peak_bytes = take_peak_bytes()};
}

void MemoryAccount::begin_cycle() {
  if (meter_ == nullptr) return;
  start_bytes_ = meter_->level_bytes();
  held_bytes_ = 0;
}

void MemoryAccount::note_ready(std::uint64_t data_bytes) {
  if (meter_ == nullptr) return;
  data_bytes_ = data_bytes;
  held_bytes_ = std::max(held_bytes_, meter_->level_bytes() - start_bytes_);
  most_untraced_bytes_ = std::max(most_untraced_bytes_, untraced_bytes(data_bytes));
}

void MemoryAccount::end_cycle() {
  if (meter_ == nullptr) return;
  cycles_.push_back({.held_bytes = held_bytes_,
                     .peak_bytes = take_peak_bytes() - start_bytes_,
                     .left_bytes = meter_->level_bytes() - start_bytes_});
}

bool MemoryAccount::needs_second_cycle() const { return cycles_.size() == 1 && cycles_.front().left_bytes > 0; }

std::int64_t MemoryAccount::take_peak_bytes() {
  const auto peak_bytes = meter_->take_peak_bytes();
  highest_bytes_ = std::max(highest_bytes_, peak_bytes);
  return peak_bytes;
}

std::uint64_t MemoryAccount::untraced_bytes(std::uint64_t data_bytes) const {
  if (meter_ == nullptr || device_ == nullptr) return 0;
  const auto known_bytes = device_->free_bytes() + data_bytes + at_least_zero(meter_->level_bytes());
  return saturating_sub(free_at_start_bytes_, known_bytes);
}

void MemoryAccount::write_to(MemoryUse& use) const {
  if (meter_ == nullptr) return;
  use.method = meter_->method();
  use.data_bytes = data_bytes_;
  if (!data_bytes_ || cycles_.empty() || needs_second_cycle()) return;
  const auto& cycle = cycles_.back();
  const auto peak_bytes = std::max(allocation_.peak_bytes, allocation_.held_bytes + cycle.peak_bytes);
  use.held_bytes = *data_bytes_ + at_least_zero(allocation_.held_bytes + cycle.held_bytes);
  use.peak_bytes = *data_bytes_ + at_least_zero(peak_bytes);
  use.leaked_bytes = at_least_zero(cycle.left_bytes);
  use.process_bytes = at_least_zero(cycles_.front().left_bytes - cycle.left_bytes);
  if (device_ != nullptr) use.footprint_bytes = *data_bytes_ + at_least_zero(highest_bytes_) + most_untraced_bytes_;
}

}  // namespace gpuqual
