#pragma once

#include <cstddef>
#include <functional>

namespace gpuqual {

/// Calls `work` on `count` threads at once, the caller's among them, or on as many as can be started. It must not
/// throw.
void on_threads(int count, const std::function<void()>& work);

struct Threads {
  int most = 8;
  int a_cpu = 1;  ///< More suit work that often waits for a disk.
};

/// Calls `work` for each index below `count`. Once one has thrown no more are started, and the error of the lowest
/// index is thrown.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, Threads threads = {});

}  // namespace gpuqual
