#include "runner/case_batches.hpp"

#include <algorithm>

namespace gpuqual {

CaseBatchQueue::CaseBatchQueue(std::span<const CaseBatch> batches, const Reservation& supply) : free_(supply) {
  for (const auto& batch : batches) waiting_.push_back(&batch);
}

const CaseBatch* CaseBatchQueue::take() {
  const auto next =
      std::ranges::find_if(waiting_, [&](const CaseBatch* one) { return free_.has_memory_for(one->claim); });
  if (next == waiting_.end() || (*next)->claim.cpu_slots > free_.cpu_slots) return nullptr;
  const auto* batch = *next;
  waiting_.erase(next);
  free_.cpu_slots -= batch->claim.cpu_slots;
  free_.host_bytes -= batch->claim.host_bytes;
  free_.gpu_bytes -= batch->claim.gpu_bytes;
  return batch;
}

void CaseBatchQueue::give_back(const CaseBatch& batch) {
  free_.cpu_slots += batch.claim.cpu_slots;
  free_.host_bytes += batch.claim.host_bytes;
  free_.gpu_bytes += batch.claim.gpu_bytes;
}

}  // namespace gpuqual
