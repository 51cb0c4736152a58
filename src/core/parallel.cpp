#include "core/parallel.hpp"

#include <algorithm>
#include <thread>
#include <vector>

#include "core/host.hpp"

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

}  // namespace gpuqual
