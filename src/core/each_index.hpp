#pragma once

#include <cstddef>
#include <functional>

namespace gpuqual {

/// Calls `work` for each index below `count`, on as many threads as there are CPUs, up to `most_threads`. Once one has
/// thrown no more are started, and the error of the lowest index is thrown. Work that often waits for a disk can ask
/// for several threads a CPU.
void for_each_index(std::size_t count, int most_threads, const std::function<void(std::size_t)>& work,
                    int threads_a_cpu = 1);

}  // namespace gpuqual
