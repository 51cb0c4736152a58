#pragma once

#include <cstdint>
#include <list>
#include <span>
#include <vector>

#include "results/run.hpp"

namespace gpuqual {

using Cases = std::vector<const CaseRecord*>;

/// What parallel work holds while it runs. A seat is one worker's share of the CPUs.
struct Claim {
  int seats = 1;
  std::uint64_t host_bytes = 0;
  std::uint64_t card_bytes = 0;

  [[nodiscard]] bool has_memory_for(const Claim& other) const {
    return other.host_bytes <= host_bytes && other.card_bytes <= card_bytes;
  }
};

/// What one worker takes at a time: a few cases that share a problem, and so a reference.
struct Errand {
  Cases cases;
  Claim claim;
};

/// Hands out errands so that those under way never claim more than the supply. It does no locking.
class ErrandQueue {
 public:
  /// Each errand must fit in the supply by itself.
  ErrandQueue(std::span<const Errand> errands, const Claim& supply);

  /// The first errand that the free memory can hold. Null if there is none, or if that one lacks seats: they come free
  /// one at a time, so it would never get several if others could go first.
  const Errand* take();
  void give_back(const Errand& errand);
  [[nodiscard]] bool all_taken() const { return waiting_.empty(); }

 private:
  std::list<const Errand*> waiting_;
  Claim free_;
};

}  // namespace gpuqual
