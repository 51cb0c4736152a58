#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

// Parallel loops. The calling thread takes part, and a loop returns when all its work is done. If `work` throws, no
// further calls are started, and the exception from the lowest index is rethrown.
namespace gpuqual {

struct Threads {
  int most = 8;     ///< The most threads to use, however many CPUs there are.
  int per_cpu = 1;  ///< Threads for each usable CPU. More than one suits work that often waits for a disk.
};

/// Calls `work` for each index below `count`. This suits a few large tasks, such as files to read.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, Threads threads = {});

/// The number of threads that are worth starting for one pass over `elements` numbers.
int threads_for(std::uint64_t elements);

using RangeWork = std::function<void(std::uint64_t begin, std::uint64_t end)>;

/// Splits [0, count) into one range for each of `threads_for(count)` threads, and calls `work` on each range.
void parallel_for(std::uint64_t count, const RangeWork& work);

/// Calls `work` on ranges that cover [0, count), where one item costs about as much as a pass over `item_cost` numbers.
/// Each thread takes several ranges as it becomes free, so `work` must be correct for any split.
void parallel_for(std::uint64_t count, std::uint64_t item_cost, const RangeWork& work);

}  // namespace gpuqual
