#pragma once

#include <cstdint>
#include <functional>

namespace gpuqual {

/// How many threads are worth starting for a pass over `elements` numbers.
int threads_for(std::uint64_t elements);

/// Calls `work(begin, end)` on disjoint ranges that cover [0, count), at the same time. `work` must not throw.
void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t begin, std::uint64_t end)>& work);

/// The same for items that each cost about as much as a pass over `item_cost` numbers. Threads take ranges as they
/// become free, several each, so `work` must be right for any division.
void parallel_for(std::uint64_t count, std::uint64_t item_cost,
                  const std::function<void(std::uint64_t begin, std::uint64_t end)>& work);

}  // namespace gpuqual
