#include "util/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <limits>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "util/host.hpp"

namespace gpuqual {
namespace {

/// Splits [0, count) into ranges of `range_size`, which up to `threads` threads take in increasing order.
void run_ranges(std::uint64_t count, std::uint64_t range_size, std::uint64_t threads, const RangeWork& work) {
  std::atomic<std::uint64_t> next = 0;
  std::mutex error_mutex;
  std::exception_ptr error;
  auto error_begin = count;
  const auto take_ranges = [&] {
    for (auto begin = next.fetch_add(range_size); begin < count; begin = next.fetch_add(range_size)) {
      try {
        work(begin, std::min(count, begin + range_size));
      } catch (...) {
        next = count;
        const std::scoped_lock lock(error_mutex);
        if (begin < error_begin) error = std::current_exception();
        error_begin = std::min(error_begin, begin);
      }
    }
  };
  std::vector<std::jthread> others;
  try {
    while (others.size() + 1 < threads) others.emplace_back(take_ranges);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the threads that did start do all the work
  }
  take_ranges();
  others.clear();
  if (error) std::rethrow_exception(error);
}

}  // namespace

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work, Threads threads) {
  const auto allowed =
      static_cast<std::size_t>(count < 2 ? 1 : std::min(usable_cpus() * threads.per_cpu, threads.most));
  run_ranges(count, 1, std::min(count, allowed), [&](std::uint64_t index, std::uint64_t /*end*/) { work(index); });
}

int threads_for(std::uint64_t elements) {
  // With fewer elements than this, starting a thread costs about as much as its share of the work.
  constexpr std::uint64_t elements_per_thread = 32768;
  static const auto cpus = static_cast<std::uint64_t>(usable_cpus());
  return static_cast<int>(std::clamp<std::uint64_t>(elements / elements_per_thread, 1, cpus));
}

void parallel_for(std::uint64_t count, const RangeWork& work) {
  const auto threads = static_cast<std::uint64_t>(threads_for(count));
  run_ranges(count, (count + threads - 1) / threads, threads, work);
}

void parallel_for(std::uint64_t count, std::uint64_t item_cost, const RangeWork& work) {
  if (count == 0) return;
  const auto cost = std::clamp<std::uint64_t>(item_cost, 1, std::numeric_limits<std::uint64_t>::max() / count);
  const auto threads = std::min(count, static_cast<std::uint64_t>(threads_for(count * cost)));
  // With this many ranges, a slow thread delays the end little, and the overhead of a range is still negligible.
  constexpr std::uint64_t ranges_per_thread = 16;
  const auto range_size = threads == 1 ? count : std::max<std::uint64_t>(1, count / (threads * ranges_per_thread));
  run_ranges(count, range_size, threads, work);
}

}  // namespace gpuqual
