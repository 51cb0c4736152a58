#include "runner/case_batches.hpp"

#include <algorithm>

namespace gpuqual {

ErrandQueue::ErrandQueue(std::span<const Errand> errands, const Claim& supply) : free_(supply) {
  for (const auto& errand : errands) waiting_.push_back(&errand);
}

const Errand* ErrandQueue::take() {
  const auto next = std::ranges::find_if(waiting_, [&](const Errand* one) { return free_.has_memory_for(one->claim); });
  if (next == waiting_.end() || (*next)->claim.seats > free_.seats) return nullptr;
  const auto* errand = *next;
  waiting_.erase(next);
  free_.seats -= errand->claim.seats;
  free_.host_bytes -= errand->claim.host_bytes;
  free_.card_bytes -= errand->claim.card_bytes;
  return errand;
}

void ErrandQueue::give_back(const Errand& errand) {
  free_.seats += errand.claim.seats;
  free_.host_bytes += errand.claim.host_bytes;
  free_.card_bytes += errand.claim.card_bytes;
}

}  // namespace gpuqual
