#include "core/each_index.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

#include "core/host.hpp"

namespace gpuqual {

void for_each_index(std::size_t count, int most_threads, const std::function<void(std::size_t)>& work,
                    int threads_a_cpu) {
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
  const auto wanted = std::min(count, static_cast<std::size_t>(std::min(usable_cpus() * threads_a_cpu, most_threads)));
  std::vector<std::jthread> threads;
  try {
    while (threads.size() + 1 < wanted) threads.emplace_back(take_indices);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start are enough
  }
  take_indices();
  threads.clear();
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace gpuqual
