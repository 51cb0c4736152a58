#include "runner/case_batch_queue.hpp"

#include <algorithm>

namespace gpuqual {

CaseBatchQueue::CaseBatchQueue(std::span<const CaseBatch> batches, const Reservation& capacity)
    : unfinished_host_driven_(std::ranges::count(batches, GpuUse::host_driven, &CaseBatch::gpu_use)), free_(capacity) {
  for (const auto& batch : batches) waiting_for(batch.worker).push_back(&batch);
}

const CaseBatch* CaseBatchQueue::take(WorkerKind worker) {
  auto& waiting = waiting_for(worker);
  const auto next =
      std::ranges::find_if(waiting, [&](const CaseBatch* one) { return free_.has_memory_for(one->reservation); });
  if (next == waiting.end()) return nullptr;
  const auto* batch = *next;
  const bool is_held = batch->gpu_use == GpuUse::ordinary && unfinished_host_driven_ > 0;
  if (is_held || batch->reservation.cpu_slots > free_.cpu_slots) return nullptr;
  waiting.erase(next);
  free_.cpu_slots -= batch->reservation.cpu_slots;
  free_.host_bytes -= batch->reservation.host_bytes;
  free_.gpu_bytes -= batch->reservation.gpu_bytes;
  return batch;
}

void CaseBatchQueue::release(const CaseBatch& batch) {
  free_.cpu_slots += batch.reservation.cpu_slots;
  free_.host_bytes += batch.reservation.host_bytes;
  free_.gpu_bytes += batch.reservation.gpu_bytes;
  if (batch.gpu_use == GpuUse::host_driven) --unfinished_host_driven_;
}

bool CaseBatchQueue::all_taken(WorkerKind worker) const {
  return (worker == WorkerKind::quick ? quick_ : general_).empty();
}

std::list<const CaseBatch*>& CaseBatchQueue::waiting_for(WorkerKind worker) {
  return worker == WorkerKind::quick ? quick_ : general_;
}

}  // namespace gpuqual
