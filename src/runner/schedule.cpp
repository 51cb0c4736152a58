#include "runner/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Fewer would not repay the start of a worker.
constexpr std::uint64_t least_cases_a_worker = 8;

/// About the effort that one CPU gets through in ten seconds. A reference that would take longer gets more CPUs.
constexpr double effort_a_cpu = 32;

/// The memory of the host or the GPU, which workers share.
struct Pool {
  std::uint64_t bytes = 0;
  std::uint64_t overhead_bytes = 0;  ///< What a worker holds before its first case.

  /// A quarter stays free, since the bounds of a case are estimates.
  [[nodiscard]] std::uint64_t usable_bytes() const { return bytes / 4 * 3; }
  /// With less than this for each, most workers would be waiting for memory.
  [[nodiscard]] std::uint64_t most_workers() const { return usable_bytes() / (overhead_bytes + 256 * mebibyte); }
  [[nodiscard]] std::uint64_t left_by(std::uint64_t workers) const { return usable_bytes() - workers * overhead_bytes; }
};

/// A context takes 526 MiB on an H100, and loaded code and the timer's buffer come on top.
Pool gpu_pool(const GpuInfo& gpu) { return {.bytes = gpu.memory_bytes.value_or(0), .overhead_bytes = 768 * mebibyte}; }

/// A worker on the GPU maps the vendor libraries and compiles kernels.
Pool host_pool(const Resources& resources, bool with_gpu) {
  return {.bytes = resources.host_bytes, .overhead_bytes = (with_gpu ? 1024 : 64) * mebibyte};
}

/// Empty if it can be.
std::string_view why_gpu_is_not_shared(const GpuInfo& gpu, const Resources& resources) {
  if (resources.capped) return "under --memory, one case at a time has the GPU";
  if (gpu.compute_mode != "default") return "the GPU takes one process at a time";
  if (gpu.other_processes > 0) return "another job is on the GPU";
  if (gpu.memory_tracing != "on") return "memory is sampled, and would include that of other workers";
  return gpu_pool(gpu).most_workers() < 2 ? "the GPU has too little memory" : "";
}

/// The check of a timed case measures its first plan, and chooses the plan that FFTW is timed with. A large case on the
/// GPU gives up that figure, since its reference would leave most CPUs idle for seconds.
bool always_alone(const CaseRecord& record) {
  constexpr double large_effort = 8;
  const auto& description = record.description;
  const bool large = description.on_gpu && description.host_bytes > 0 && effort_of(description) > large_effort;
  return description.whole_card || (record.timed && !large);
}

bool tolerates_company(const CaseRecord& record, bool gpu_is_shared) {
  const auto& description = record.description;
  return !always_alone(record) && (!description.on_gpu || (gpu_is_shared && description.max_device_bytes > 0));
}

std::uint64_t count_workers(const Cases& sociable, const Resources& resources) {
  if (resources.jobs) return std::min<std::uint64_t>(static_cast<std::uint64_t>(*resources.jobs), sociable.size());
  return std::min<std::uint64_t>(static_cast<std::uint64_t>(std::min(resources.cpus, most_jobs)),
                                 sociable.size() / least_cases_a_worker);
}

/// Each case follows the first one of its problem, whose reference its worker may still have.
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
Reservation claim_of(const Description& one, int workers, int cpus) {
  const double wanted_cpus = one.host_bytes == 0 ? 1 : effort_of(one) / effort_a_cpu;
  const double cpu_slots = std::ceil(wanted_cpus / std::max(1, cpus / workers));
  return {.cpu_slots = static_cast<int>(std::clamp(cpu_slots, 1.0, std::max(1.0, workers / 2.0))),
          .host_bytes = one.host_bytes,
          .gpu_bytes = one.on_gpu ? std::max(one.min_device_bytes, one.max_device_bytes) : 0};
}

void add_to_batches(std::vector<CaseBatch>& batches, const CaseRecord& record, const Reservation& claim) {
  // More would leave one worker busy long after the others.
  constexpr std::size_t most_cases = 4;
  const auto& problem = record.description.problem;
  const bool joins = !batches.empty() && !problem.empty() && batches.back().cases.size() < most_cases &&
                     batches.back().cases.front()->description.problem == problem;
  auto& batch = joins ? batches.back() : batches.emplace_back();
  batch.cases.push_back(&record);
  batch.claim = {.cpu_slots = std::max(batch.claim.cpu_slots, claim.cpu_slots),
                 .host_bytes = std::max(batch.claim.host_bytes, claim.host_bytes),
                 .gpu_bytes = std::max(batch.claim.gpu_bytes, claim.gpu_bytes)};
}

/// It has one seat if the cases are better checked alone.
Reservation supply_for(const Cases& sociable, const GpuInfo& gpu, const Resources& resources) {
  // A run that times all its cases keeps all its first plans.
  if (std::ranges::all_of(sociable, &CaseRecord::timed)) return {};
  const bool with_gpu = std::ranges::any_of(sociable, [](const CaseRecord* one) { return one->description.on_gpu; });
  const auto host = host_pool(resources, with_gpu);
  const auto device = gpu_pool(gpu);
  auto workers = std::min(count_workers(sociable, resources), host.most_workers());
  if (with_gpu) workers = std::min(workers, device.most_workers());
  if (workers < 2) return {};
  return {.cpu_slots = static_cast<int>(workers),
          .host_bytes = host.left_by(workers),
          .gpu_bytes = with_gpu ? device.left_by(workers) : 0};
}

Schedule divide(const Cases& cases, const GpuInfo& gpu, const Resources& resources) {
  const bool gpu_is_shared = gpu.state == GpuState::ready && why_gpu_is_not_shared(gpu, resources).empty();
  auto sociable = cases;
  std::erase_if(sociable, [&](const CaseRecord* one) { return !tolerates_company(*one, gpu_is_shared); });
  Schedule schedule{.supply = supply_for(sociable, gpu, resources)};
  if (schedule.workers() < 2) return {.alone = cases};

  for (const auto* one : cases) {
    const auto claim = claim_of(one->description, schedule.workers(), resources.cpus);
    if (tolerates_company(*one, gpu_is_shared) && schedule.supply.has_memory_for(claim)) {
      add_to_batches(schedule.batches, *one, claim);
    } else {
      schedule.alone.push_back(one);
    }
  }
  if (cases.size() - schedule.alone.size() < 2) return {.alone = cases};
  std::ranges::stable_sort(schedule.batches, std::greater(),
                           [](const CaseBatch& batch) { return effort_of(batch.cases.front()->description); });
  return schedule;
}

std::string restraint_on(const Schedule& schedule, const Cases& cases, const GpuInfo& gpu, const Resources& resources) {
  const int jobs = resources.jobs.value_or(1);
  if (jobs == 1) return {};
  const auto timed = std::ranges::count_if(cases, &CaseRecord::timed);
  if (timed > 1 && timed == std::ssize(cases)) return "timed cases are checked alone. Add --check-only.";
  const auto why_not_gpu = why_gpu_is_not_shared(gpu, resources);
  std::ptrdiff_t could_run = 0;
  for (const auto* one : cases) {
    const bool on_gpu = one->description.on_gpu;
    if (always_alone(*one) || (on_gpu && gpu.state != GpuState::ready)) continue;
    if (on_gpu && !why_not_gpu.empty()) return std::string(why_not_gpu);
    ++could_run;
  }
  if (schedule.workers() >= std::min<std::ptrdiff_t>(jobs, could_run)) return {};
  return "the memory has room for " + counted(static_cast<std::size_t>(schedule.workers()), "worker");
}

}  // namespace

Schedule schedule_checks(const Cases& cases, const GpuInfo& gpu, const Resources& resources) {
  auto schedule = divide(grouped_by_problem(cases), gpu, resources);
  schedule.restraint = restraint_on(schedule, cases, gpu, resources);
  return schedule;
}

Cases Schedule::side_by_side() const {
  Cases cases;
  for (const auto& batch : batches) cases.insert(cases.end(), batch.cases.begin(), batch.cases.end());
  return cases;
}

double effort_of(const Description& description) {
  // About what a reference gets through while a tiny case is planned and checked.
  constexpr double bytes_a_unit = 32e6;
  constexpr double flops_a_unit = 1e9;
  return 1 + static_cast<double>(description.moved_bytes) / bytes_a_unit + description.flops / flops_a_unit;
}

}  // namespace gpuqual
