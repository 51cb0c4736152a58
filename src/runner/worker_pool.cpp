#include "runner/worker_pool.hpp"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <stop_token>
#include <thread>

#include "runner/case_runner.hpp"
#include "runner/signals.hpp"

namespace gpuqual {
namespace {

/// A worker keeps its last references, which nothing claims. So it is replaced after an errand that needed more.
constexpr std::uint64_t most_idle_bytes = std::uint64_t{512} << 20U;

/// Throws the first exception of any thread, which interrupts the others.
void in_threads(int count, const std::function<void()>& work) {
  std::stop_source stop;
  std::exception_ptr first;
  const auto guarded = [&] {
    interrupt_this_thread_on(stop.get_token());
    try {
      work();
    } catch (...) {
      if (stop.request_stop()) first = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  while (std::ssize(threads) < count) threads.emplace_back(guarded);
  threads.clear();
  if (first) std::rethrow_exception(first);
}

/// The queue, for many threads.
class JobQueue {
 public:
  explicit JobQueue(const Schedule& schedule) : queue_(schedule.batches, schedule.supply) {}

  /// Waits until there is room for an errand. Null when all have been taken.
  const CaseBatch* take() {
    // A signal wakes nobody.
    constexpr std::chrono::milliseconds between_looks(50);
    std::unique_lock lock(mutex_);
    while (!queue_.all_taken()) {
      throw_if_interrupted();
      if (const auto* batch = queue_.take()) return batch;
      room_.wait_for(lock, between_looks);
    }
    return nullptr;
  }

  void give_back(const CaseBatch& batch) {
    const std::scoped_lock lock(mutex_);
    queue_.give_back(batch);
    room_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable room_;
  CaseBatchQueue queue_;
};

}  // namespace

void take_turn(const Description& description, Console& console, const std::function<void()>& work) {
  throw_if_interrupted();
  console.begin_case(description.id);
  work();
  console.end_case(effort_of(description));
}

void check_side_by_side(const Schedule& schedule, Recorder& recorder, const Launcher& launcher, Console& console,
                        CrowdedOut& crowded_out) {
  JobQueue desk(schedule);
  std::mutex mutex;
  const auto run = [&](const CaseBatch& batch, CaseRunner& runner) {
    for (const auto* one : batch.cases) {
      take_turn(one->description, console, [&] {
        const auto lack = runner.check_beside_others(one->description);
        if (!lack) return;
        const std::scoped_lock lock(mutex);
        crowded_out[one->description.id] = *lack;
      });
    }
  };
  in_threads(schedule.workers(), [&] {
    // Both runners must end within the thread, since a worker dies with the thread that started it.
    const auto sharing = launcher.shared_by(schedule.workers(), 1);
    CaseRunner runner(recorder, sharing);
    while (const auto* batch = desk.take()) {
      if (batch->claim.cpu_slots == 1) {
        run(*batch, runner);
        if (batch->claim.host_bytes > most_idle_bytes) runner.retire_worker();
      } else {
        // A process learns its number of CPUs as it starts.
        runner.retire_worker();
        const auto wide = launcher.shared_by(schedule.workers(), batch->claim.cpu_slots);
        CaseRunner wide_runner(recorder, wide);
        run(*batch, wide_runner);
        wide_runner.retire_worker();
      }
      desk.give_back(*batch);
    }
    runner.retire_worker();
  });
}

}  // namespace gpuqual
