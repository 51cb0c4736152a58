#include "util/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <thread>
#include <vector>

#include "util/host.hpp"

namespace gpuqual {

int threads_for(std::uint64_t elements) {
  // Below this, waking a thread costs about as much as its share of the work.
  constexpr std::uint64_t elements_a_thread = 32768;
  static const auto cpus = static_cast<std::uint64_t>(usable_cpus());
  return static_cast<int>(std::clamp<std::uint64_t>(elements / elements_a_thread, 1, cpus));
}

void parallel_for(std::uint64_t count, const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  const auto parts = static_cast<std::uint64_t>(threads_for(count));
  const auto share = (count + parts - 1) / parts;
  std::vector<std::jthread> threads;
  for (auto begin = share; begin < count; begin += share) {
    threads.emplace_back(std::cref(work), begin, std::min(count, begin + share));
  }
  work(0, share);
}

void parallel_for(std::uint64_t count, std::uint64_t item_cost,
                  const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  if (count == 0) return;
  const auto cost = std::clamp<std::uint64_t>(item_cost, 1, std::numeric_limits<std::uint64_t>::max() / count);
  const auto workers = std::min(count, static_cast<std::uint64_t>(threads_for(count * cost)));
  // Enough that a slow thread delays the end little, and few enough that setting up a range costs nothing.
  constexpr std::uint64_t ranges_a_thread = 16;
  const auto share = workers == 1 ? count : std::max<std::uint64_t>(1, count / (workers * ranges_a_thread));
  std::atomic<std::uint64_t> next = 0;
  const auto take_ranges = [&] {
    for (auto begin = next.fetch_add(share); begin < count; begin = next.fetch_add(share)) {
      work(begin, std::min(count, begin + share));
    }
  };
  std::vector<std::jthread> threads;
  while (threads.size() + 1 < workers) threads.emplace_back(take_ranges);
  take_ranges();
}

}  // namespace gpuqual
