#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/case_batch_queue.hpp"

namespace gpuqual {

/// The limit of `--jobs`. Each worker needs three file descriptors, and a process usually has 1,024.
inline constexpr int most_jobs = 128;

/// The CPUs and memory available to the run.
struct Resources {
  int cpus = 1;
  std::uint64_t host_bytes = 0;
  std::optional<int> jobs;  ///< The value of `--jobs`. By default there is one worker for each CPU.
  bool capped = false;      ///< True if `--memory` was given.
  bool survey = false;      ///< True if timed GPU cases are checked in parallel too, which compiles their kernels.
};

/// Divides the cases into those that are checked alone and batches that are checked in parallel.
struct Schedule {
  Cases alone;                     ///< These keep their order, except that cases of one problem are adjacent.
  std::vector<CaseBatch> batches;  ///< Large ones come early, so that the general workers finish together.
  Reservation capacity;            ///< The most that the running batches may reserve in total.
  std::string jobs_warning;        ///< Explains why `--jobs` has less than its full effect, if it does.

  /// The number of general workers.
  [[nodiscard]] int workers() const { return capacity.cpu_slots; }
  /// The kind of each worker that the batches need.
  [[nodiscard]] std::vector<WorkerKind> worker_kinds() const;
  [[nodiscard]] Cases parallel_cases() const;
};

Schedule schedule_checks(const Cases& cases, const GpuInfo& gpu, const Resources& resources);

/// Schedules the quick cases before the others, whose many workers would slow them down. The exception is a run with
/// many quick cases and some long CPU references. Those leave the GPU idle, so one extra worker checks the quick cases
/// at the same time.
std::vector<Schedule> schedule_in_stages(Cases cases, const GpuInfo& gpu, const Resources& resources);

/// Estimates how long a case takes to check, as a multiple of the time for a tiny case.
double effort_of(const Description& description);

}  // namespace gpuqual
