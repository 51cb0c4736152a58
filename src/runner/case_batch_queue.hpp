#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "results/run.hpp"

namespace gpuqual {

using Cases = std::vector<const CaseRecord*>;

/// The CPUs and memory that a batch holds while it runs. A CPU slot is one worker's share of the CPUs.
struct Reservation {
  int cpu_slots = 1;
  std::uint64_t host_bytes = 0;
  std::uint64_t gpu_bytes = 0;

  [[nodiscard]] bool has_memory_for(const Reservation& other) const {
    return other.host_bytes <= host_bytes && other.gpu_bytes <= gpu_bytes;
  }
};

/// The general workers share the cases that are not quick. A single worker checks the quick ones (see `quick_trait`),
/// because cuBLASLt prepares each kernel once in every process.
enum class WorkerKind : std::uint8_t { general, quick };

/// How the cases of a batch use the GPU.
enum class GpuUse : std::uint8_t {
  host_driven,  ///< One call waits for the GPU many times, so it is many times slower if other processes take turns.
  seldom,       ///< Most of the time goes into a CPU reference.
  ordinary,
};

/// The unit of work for one worker: a few cases that solve the same problem, and so share a CPU reference.
struct CaseBatch {
  Cases cases;
  Reservation reservation;
  WorkerKind worker = WorkerKind::general;
  GpuUse gpu_use = GpuUse::ordinary;
};

/// Hands out batches so that the running ones never reserve more than the capacity. It is not thread-safe.
class CaseBatchQueue {
 public:
  /// Each batch must fit in the capacity by itself. `ordinary` batches start only after every `host_driven` one has
  /// finished, so the batches of each kind of worker must be sorted by their `gpu_use`.
  CaseBatchQueue(std::span<const CaseBatch> batches, const Reservation& capacity);

  /// Returns the worker's first batch that fits in the free memory. Returns null if none fits, or if that batch must
  /// wait for the GPU or lacks CPU slots: slots are freed one at a time, so it would starve if later batches could
  /// overtake it.
  const CaseBatch* take(WorkerKind worker);
  void release(const CaseBatch& batch);
  [[nodiscard]] bool all_taken(WorkerKind worker) const;

 private:
  std::list<const CaseBatch*>& waiting_for(WorkerKind worker);

  std::list<const CaseBatch*> general_;
  std::list<const CaseBatch*> quick_;
  std::ptrdiff_t unfinished_host_driven_;
  Reservation free_;
};

}  // namespace gpuqual
