#pragma once

#include <cstddef>
#include <functional>

namespace gpuqual {

/// Calls `work` for each index below `count`, on as many threads as there are CPUs, up to `most_threads`. Once one has
/// thrown no more are started, and the error of the lowest index is thrown.
void for_each_index(std::size_t count, int most_threads, const std::function<void(std::size_t)>& work);

}  // namespace gpuqual
