#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "results/run.hpp"

namespace gpuqual {

using Cases = std::vector<const CaseRecord*>;

/// What parallel work holds while it runs. A seat is one worker's share of the CPUs.
struct Reservation {
  int cpu_slots = 1;
  std::uint64_t host_bytes = 0;
  std::uint64_t gpu_bytes = 0;

  [[nodiscard]] bool has_memory_for(const Reservation& other) const {
    return other.host_bytes <= host_bytes && other.gpu_bytes <= gpu_bytes;
  }
};

/// What one worker takes at a time: a few cases that share a problem, and so a reference.
struct CaseBatch {
  Cases cases;
  Reservation claim;
};

/// Hands out errands so that those under way never claim more than the supply. It does no locking.
class CaseBatchQueue {
 public:
  /// Each errand must fit in the supply by itself.
  CaseBatchQueue(std::span<const CaseBatch> batches, const Reservation& supply);

  /// The first errand that the free memory can hold. Null if there is none, or if that one lacks seats: they come free
  /// one at a time, so it would never get several if others could go first.
  const CaseBatch* take();
  void give_back(const CaseBatch& batch);
  [[nodiscard]] bool all_taken() const { return waiting_.empty(); }

 private:
  std::list<const CaseBatch*> waiting_;
  Reservation free_;
};

}  // namespace gpuqual
