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

/// No reservation covers a worker's cached references, so it is replaced after a batch that needed more than this.
constexpr std::uint64_t most_idle_bytes = std::uint64_t{512} << 20U;

/// Calls `work` on a new thread for each worker. The first exception interrupts the other threads and is rethrown.
void in_threads(const std::vector<WorkerKind>& workers, const std::function<void(WorkerKind)>& work) {
  std::stop_source stop;
  std::exception_ptr first;
  const auto guarded = [&](WorkerKind worker) {
    interrupt_this_thread_on(stop.get_token());
    try {
      work(worker);
    } catch (...) {
      if (stop.request_stop()) first = std::current_exception();
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(workers.size());
  for (const auto worker : workers) threads.emplace_back(guarded, worker);
  threads.clear();
  if (first) std::rethrow_exception(first);
}

/// A thread-safe, blocking `CaseBatchQueue`.
class JobQueue {
 public:
  explicit JobQueue(const Schedule& schedule) : queue_(schedule.batches, schedule.capacity) {}

  /// Waits until a batch can run, and returns it. Returns null once all of the worker's batches have been taken.
  const CaseBatch* take(WorkerKind worker) {
    // A signal does not wake the condition variable, so the wait polls.
    constexpr std::chrono::milliseconds poll_interval(50);
    std::unique_lock lock(mutex_);
    while (!queue_.all_taken(worker)) {
      throw_if_interrupted();
      if (const auto* batch = queue_.take(worker)) return batch;
      room_.wait_for(lock, poll_interval);
    }
    return nullptr;
  }

  void release(const CaseBatch& batch) {
    const std::scoped_lock lock(mutex_);
    queue_.release(batch);
    room_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable room_;
  CaseBatchQueue queue_;
};

}  // namespace

void run_with_progress(const Description& description, Console& console, const std::function<void()>& work) {
  throw_if_interrupted();
  console.begin_case(description.id);
  work();
  console.end_case(effort_of(description));
}

void check_batches(const Schedule& schedule, Recorder& recorder, const Launcher& launcher, Console& console,
                   OutOfMemoryErrors& out_of_memory) {
  JobQueue queue(schedule);
  std::mutex mutex;
  const auto run = [&](const CaseBatch& batch, CaseRunner& runner) {
    for (const auto* one : batch.cases) {
      run_with_progress(one->description, console, [&] {
        const auto error = runner.check_in_parallel(one->description);
        if (!error) return;
        const std::scoped_lock lock(mutex);
        out_of_memory[one->description.id] = *error;
      });
    }
  };
  in_threads(schedule.worker_kinds(), [&](WorkerKind worker) {
    // The worker for quick cases may use every CPU. It needs them only briefly, and other workers may be waiting for
    // it.
    const auto sharing = launcher.shared_by(schedule.workers(), worker == WorkerKind::quick ? schedule.workers() : 1);
    // Both runners must end within the thread, since a worker dies with the thread that started it.
    CaseRunner runner(recorder, sharing);
    while (const auto* batch = queue.take(worker)) {
      if (batch->reservation.cpu_slots <= 1) {
        run(*batch, runner);
        if (batch->reservation.host_bytes > most_idle_bytes) runner.stop_worker();
      } else {
        // A worker reads its CPU count when it starts, so this batch needs a new one.
        runner.stop_worker();
        const auto wide = launcher.shared_by(schedule.workers(), batch->reservation.cpu_slots);
        CaseRunner wide_runner(recorder, wide);
        run(*batch, wide_runner);
        wide_runner.stop_worker();
      }
      queue.release(*batch);
    }
    runner.stop_worker();
  });
}

}  // namespace gpuqual
