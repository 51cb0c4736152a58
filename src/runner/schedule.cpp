#include "runner/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "suite/traits.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Starting a worker is not worthwhile for fewer cases than this.
constexpr std::uint64_t least_cases_per_worker = 8;

/// Fewer quick cases than this take only seconds, so they run before the others. That keeps their order fixed, and lets
/// a comparison hold their memory to tighter bounds.
constexpr std::size_t least_cases_for_quick_worker = 1000;

/// One CPU does about this much work in ten seconds. A reference that would take longer gets more CPUs.
constexpr double effort_per_cpu = 32;

/// The memory of the host or the GPU, which workers share.
struct Pool {
  std::uint64_t bytes = 0;
  std::uint64_t overhead_bytes = 0;  ///< The memory that a worker uses before its first case.

  /// A quarter stays free, since the bounds of a case are estimates.
  [[nodiscard]] std::uint64_t usable_bytes() const { return bytes / 4 * 3; }
  /// With under 256 MiB each for their cases, most workers would be waiting for memory.
  [[nodiscard]] std::uint64_t most_workers() const { return usable_bytes() / (overhead_bytes + 256 * mebibyte); }
  [[nodiscard]] std::uint64_t left_by(std::uint64_t workers) const { return usable_bytes() - workers * overhead_bytes; }
};

/// A context takes 526 MiB on an H100, and loaded code and the timer's buffer come on top.
Pool gpu_pool(const GpuInfo& gpu) { return {.bytes = gpu.memory_bytes.value_or(0), .overhead_bytes = 768 * mebibyte}; }

/// A worker on the GPU maps the vendor libraries and compiles kernels.
Pool host_pool(const Resources& resources, bool with_gpu) {
  return {.bytes = resources.host_bytes, .overhead_bytes = (with_gpu ? 1024 : 64) * mebibyte};
}

/// The size of a case, in units of the work that a CPU reference does while a tiny case is planned and checked.
double work_of(const Description& description) {
  constexpr double bytes_per_unit = 32e6;
  constexpr double flops_per_unit = 1e9;
  return static_cast<double>(description.moved_bytes) / bytes_per_unit + description.flops / flops_per_unit;
}

/// Returns an empty string if several workers can use the GPU at once.
std::string_view why_gpu_is_not_shared(const GpuInfo& gpu, const Resources& resources) {
  if (resources.capped) return "with --memory, only one case at a time can use the GPU";
  if (gpu.compute_mode != "default") return "the GPU takes one process at a time";
  if (gpu.other_processes > 0) return "another job is on the GPU";
  if (gpu.memory_tracing != "on") return "memory is sampled, and would include that of other workers";
  return gpu_pool(gpu).most_workers() < 2 ? "the GPU has too little memory" : "";
}

bool can_share(const GpuInfo& gpu, const Resources& resources) {
  return gpu.state == GpuState::ready && why_gpu_is_not_shared(gpu, resources).empty();
}

bool is_in_survey(const CaseRecord& record, const Resources& resources) {
  return resources.survey && record.description.on_gpu;
}

bool has_long_reference(const Description& description) {
  constexpr double large_effort = 8;
  return description.host_bytes > 0 && effort_of(description) > large_effort;
}

/// Timed cases are checked alone, because the check times their first plan and chooses the plan that FFTW is timed
/// with. Large GPU cases are an exception and lose that time, since their reference would leave most CPUs idle for
/// seconds. So are the GPU cases of a survey, in which compiling takes most of the time.
bool always_alone(const CaseRecord& record, const Resources& resources) {
  const auto& description = record.description;
  const bool large = description.on_gpu && has_long_reference(description);
  return description.whole_card || (record.timed && !large && !is_in_survey(record, resources));
}

bool can_run_in_parallel(const CaseRecord& record, bool gpu_is_shared, const Resources& resources) {
  const auto& description = record.description;
  return !always_alone(record, resources) &&
         (!description.on_gpu || (gpu_is_shared && description.max_device_bytes > 0));
}

std::uint64_t count_workers(const Cases& parallel, const Resources& resources) {
  if (resources.jobs) return std::min<std::uint64_t>(static_cast<std::uint64_t>(*resources.jobs), parallel.size());
  // Workers take turns on the GPU, and cuBLASLt prepares each kernel once in every process, which takes longer than
  // several quick cases. So more workers would only slow those cases down.
  if (std::ranges::all_of(parallel, [](const CaseRecord* one) { return is_quick(one->description); })) return 1;
  return std::min<std::uint64_t>(static_cast<std::uint64_t>(std::min(resources.cpus, most_jobs)),
                                 parallel.size() / least_cases_per_worker);
}

/// Moves each case next to the first one with the same problem, so that a worker can reuse the cached reference.
Cases grouped_by_problem(const Cases& cases) {
  std::map<std::string_view, std::size_t> places;
  std::vector<Cases> groups;
  for (const auto* one : cases) {
    const auto& problem = one->description.problem;
    const auto place = problem.empty() ? groups.size() : places.try_emplace(problem, groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(one);
  }
  Cases grouped;
  for (const auto& group : groups) grouped.insert(grouped.end(), group.begin(), group.end());
  return grouped;
}

/// A case that needs no memory on the host has no reference there, and so no use for more CPUs.
Reservation reservation_for(const Description& one, int workers, int cpus) {
  const double wanted_cpus = one.host_bytes == 0 ? 1 : effort_of(one) / effort_per_cpu;
  const double cpu_slots = std::ceil(wanted_cpus / std::max(1, cpus / workers));
  return {.cpu_slots = static_cast<int>(std::clamp(cpu_slots, 1.0, std::max(1.0, workers / 2.0))),
          .host_bytes = one.host_bytes,
          .gpu_bytes = one.on_gpu ? std::max(one.min_device_bytes, one.max_device_bytes) : 0};
}

void add_to_batches(std::vector<CaseBatch>& batches, const CaseRecord& record, const Reservation& reservation) {
  // A larger batch would keep one worker busy long after the others have finished.
  constexpr std::size_t most_cases = 4;
  const auto& problem = record.description.problem;
  const bool joins = !batches.empty() && !problem.empty() && batches.back().cases.size() < most_cases &&
                     batches.back().cases.front()->description.problem == problem;
  auto& batch = joins ? batches.back() : batches.emplace_back();
  batch.cases.push_back(&record);
  batch.reservation = {.cpu_slots = std::max(batch.reservation.cpu_slots, reservation.cpu_slots),
                       .host_bytes = std::max(batch.reservation.host_bytes, reservation.host_bytes),
                       .gpu_bytes = std::max(batch.reservation.gpu_bytes, reservation.gpu_bytes)};
}

/// Returns a capacity of one CPU slot if the cases are better checked alone.
Reservation capacity_for(const Cases& parallel, const GpuInfo& gpu, const Resources& resources) {
  // If every case is timed, all are checked alone so that each has a first-plan time.
  if (!resources.survey && std::ranges::all_of(parallel, &CaseRecord::timed)) return {};
  const bool with_gpu = std::ranges::any_of(parallel, [](const CaseRecord* one) { return one->description.on_gpu; });
  const auto host = host_pool(resources, with_gpu);
  const auto device = gpu_pool(gpu);
  auto workers = std::min(count_workers(parallel, resources), host.most_workers());
  if (with_gpu) workers = std::min(workers, device.most_workers());
  if (workers < 2) return {};
  return {.cpu_slots = static_cast<int>(workers),
          .host_bytes = host.left_by(workers),
          .gpu_bytes = with_gpu ? device.left_by(workers) : 0};
}

Schedule divide(const Cases& cases, const GpuInfo& gpu, const Resources& resources) {
  const bool gpu_is_shared = can_share(gpu, resources);
  auto parallel = cases;
  std::erase_if(parallel, [&](const CaseRecord* one) { return !can_run_in_parallel(*one, gpu_is_shared, resources); });
  Schedule schedule{.capacity = capacity_for(parallel, gpu, resources)};
  if (schedule.workers() < 2) return {.alone = cases};

  for (const auto* one : cases) {
    const auto reservation = reservation_for(one->description, schedule.workers(), resources.cpus);
    if (can_run_in_parallel(*one, gpu_is_shared, resources) && schedule.capacity.has_memory_for(reservation)) {
      add_to_batches(schedule.batches, *one, reservation);
    } else {
      schedule.alone.push_back(one);
    }
  }
  if (cases.size() - schedule.alone.size() < 2) return {.alone = cases};
  std::ranges::stable_sort(schedule.batches, std::greater(),
                           [](const CaseBatch& batch) { return work_of(batch.cases.front()->description); });
  return schedule;
}

/// The batch takes no CPU slot, since the slots belong to the general workers.
CaseBatch quick_batch_of(const CaseRecord& record) {
  const auto& description = record.description;
  auto reservation = reservation_for(description, 1, 1);
  reservation.cpu_slots = 0;
  return {.cases = {&record},
          .reservation = reservation,
          .worker = WorkerKind::quick,
          .gpu_use = description.host_driven ? GpuUse::host_driven : GpuUse::ordinary};
}

/// Adds a worker for the quick cases to a schedule that has long CPU references, and returns the quick cases that must
/// still run beforehand. The worker's own memory comes from the quarter that no case reserves.
Cases add_quick_worker(Schedule& schedule, const Cases& quick, const GpuInfo& gpu, const Resources& resources) {
  const auto is_long = [](const CaseBatch& batch) { return has_long_reference(batch.cases.front()->description); };
  if (resources.jobs || std::ranges::none_of(schedule.batches, is_long)) return quick;
  const bool gpu_is_shared = can_share(gpu, resources);
  Cases left;
  std::vector<CaseBatch> added;
  for (const auto* one : quick) {
    auto batch = quick_batch_of(*one);
    if (can_run_in_parallel(*one, gpu_is_shared, resources) && schedule.capacity.has_memory_for(batch.reservation)) {
      added.push_back(std::move(batch));
    } else {
      left.push_back(one);
    }
  }
  if (added.size() < least_cases_for_quick_worker) return quick;
  // Host-driven cases suffer most from sharing the GPU, and then small ones. So they run first, while the general
  // workers are busy with the long references.
  std::ranges::stable_sort(added, {}, [](const CaseBatch& batch) {
    return std::pair(batch.gpu_use != GpuUse::host_driven, batch.reservation.gpu_bytes);
  });
  const auto others = std::ranges::stable_partition(schedule.batches, is_long);
  for (auto& batch : std::span(schedule.batches.begin(), others.begin())) batch.gpu_use = GpuUse::seldom;
  std::ranges::move(added, std::back_inserter(schedule.batches));
  return left;
}

std::string jobs_warning_for(const Schedule& schedule, const Cases& cases, const GpuInfo& gpu,
                             const Resources& resources) {
  const int jobs = resources.jobs.value_or(1);
  if (jobs == 1) return {};
  const auto timed =
      std::ranges::count_if(cases, [&](const CaseRecord* one) { return one->timed && !is_in_survey(*one, resources); });
  if (timed > 1 && timed == std::ssize(cases)) return "timed cases are checked alone. Add --check-only.";
  const auto why_not_gpu = why_gpu_is_not_shared(gpu, resources);
  std::ptrdiff_t could_run = 0;
  for (const auto* one : cases) {
    const bool on_gpu = one->description.on_gpu;
    if (always_alone(*one, resources) || (on_gpu && gpu.state != GpuState::ready)) continue;
    if (on_gpu && !why_not_gpu.empty()) return std::string(why_not_gpu);
    ++could_run;
  }
  if (schedule.workers() >= std::min<std::ptrdiff_t>(jobs, could_run)) return {};
  return "the memory has room for " + counted(static_cast<std::size_t>(schedule.workers()), "worker");
}

}  // namespace

Schedule schedule_checks(const Cases& cases, const GpuInfo& gpu, const Resources& resources) {
  auto schedule = divide(grouped_by_problem(cases), gpu, resources);
  schedule.jobs_warning = jobs_warning_for(schedule, cases, gpu, resources);
  return schedule;
}

std::vector<Schedule> schedule_in_stages(Cases cases, const GpuInfo& gpu, const Resources& resources) {
  const auto others =
      std::ranges::stable_partition(cases, [](const CaseRecord* one) { return is_quick(one->description); });
  auto last = schedule_checks(Cases(others.begin(), others.end()), gpu, resources);
  const auto quick = add_quick_worker(last, Cases(cases.begin(), others.begin()), gpu, resources);
  std::vector<Schedule> stages;
  if (!quick.empty()) stages.push_back(schedule_checks(quick, gpu, resources));
  if (!others.empty()) stages.push_back(std::move(last));
  return stages;
}

std::vector<WorkerKind> Schedule::worker_kinds() const {
  std::vector kinds(static_cast<std::size_t>(workers()), WorkerKind::general);
  if (std::ranges::count(batches, WorkerKind::quick, &CaseBatch::worker) > 0) kinds.push_back(WorkerKind::quick);
  return kinds;
}

Cases Schedule::parallel_cases() const {
  Cases cases;
  for (const auto& batch : batches) cases.insert(cases.end(), batch.cases.begin(), batch.cases.end());
  return cases;
}

double effort_of(const Description& description) {
  // The GPU does a reference about this many times as fast, and a quick case needs no compilation either.
  constexpr double gpu_speed = 100;
  if (is_quick(description)) return (1 + work_of(description)) / gpu_speed;
  const bool has_reference_on_gpu = description.on_gpu && description.host_bytes == 0;
  return 1 + work_of(description) / (has_reference_on_gpu ? gpu_speed : 1);
}

}  // namespace gpuqual
