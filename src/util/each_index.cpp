#include "util/each_index.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "util/host.hpp"

namespace gpuqual {

void on_threads(int count, const std::function<void()>& work) {
  std::vector<std::jthread> others;
  try {
    while (std::ssize(others) + 1 < count) others.emplace_back(std::cref(work));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start are enough
  }
  work();
}

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, Threads threads) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto take_indices = [&] {
    for (auto index = next++; index < count; index = next++) {
      try {
        work(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };
  const auto allowed = static_cast<std::size_t>(std::min(usable_cpus() * threads.a_cpu, threads.most));
  on_threads(static_cast<int>(std::min(count, allowed)), take_indices);
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace gpuqual
