#include "analysis/run_result.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "analysis/handle_memory.hpp"
#include "analysis/job/job_time.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_verdict.hpp"
#include "results/known_issue_file.hpp"
#include "suite/id_parts.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

std::optional<double> ratio(std::optional<double> above, std::optional<double> below) {
  if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
  return *above / *below;
}

/// Tracks the most memory that the worker of each round held.
class ProcessMemory {
 public:
  void add(int round, std::optional<std::uint64_t> bytes) {
    if (bytes) by_round_[round] = std::max(by_round_[round], static_cast<double>(*bytes));
  }

  [[nodiscard]] std::optional<std::uint64_t> median_bytes() const {
    const auto middle = median(map_to_vector(by_round_, [](const auto& entry) { return entry.second; }));
    return middle ? std::optional(static_cast<std::uint64_t>(std::min(*middle, 0x1p63))) : std::nullopt;
  }

 private:
  std::map<int, double> by_round_;
};

/// Adds the cases of a run to its result, one at a time and in order.
class Reducer {
 public:
  Reducer(RunResult& run, const KnownIssues& recorded)
      : run_(run), issues_(std::make_shared<const KnownIssues>(with_built_in_issues(recorded))) {}

  void add(CaseRecord& record) {
    add_conditions(record);
    if (planned_by_estimate(record)) untuned_.insert(record.description.id);
    auto& one = run_.cases.emplace_back(reduce_case(record, run_.settings));
    one.first_plan_comparable = has_comparable_first_plan(one, record);
    one.traits = traits_of(record.description);
    if (one.went_wrong()) attach_known_issue(one, record.description);
    fail_if_job_hits_bug(one);
  }

  void finish() {
    run_.conditions.clock_mhz = median(std::move(clocks_mhz_));
    run_.timer_ms = median(std::move(timers_ms_));
    run_.process_gpu_bytes = gpu_memory_.median_bytes();
    run_.process_host_bytes = host_memory_.median_bytes();
    add_shares();
  }

 private:
  static bool planned_by_estimate(const CaseRecord& record) {
    if (!record.check) return false;
    const auto planner = record.check->observations.find(fftw_planner_key);
    return planner != record.check->observations.end() && planner->second == "estimate";
  }

  /// Cases with the same traits share one copy of them.
  std::shared_ptr<const CaseTraits> traits_of(const Description& description) {
    key_.assign({static_cast<char>(description.on_gpu), static_cast<char>(description.shape.size())});
    for (const auto& [name, value] : description.traits)
      key_.append(name).append(1, '\0').append(value).append(1, '\0');
    for (const auto& library : description.libraries) key_.append(1, '\n').append(library);
    auto& shared = traits_[key_];
    if (!shared) {
      shared = std::make_shared<const CaseTraits>(
          CaseTraits{description.traits, description.libraries, description.shape.size(), description.on_gpu});
      run_.libraries.insert(description.libraries.begin(), description.libraries.end());
    }
    return shared;
  }

  void attach_known_issue(CaseResult& one, Description description) const {
    // `reduce_case` has moved the id out of the description.
    description.id = one.id;
    const auto& mapped = run_.machine.libraries;
    WorkerResult result{
        .id = one.id, .status = {one.outcome.value_or(Outcome::error), one.cause, one.reason}, .checks = one.checks};
    const auto* issue = find_known_issue(*issues_, mapped, description, result);
    if (issue == nullptr) return;
    one.issue = {issues_, issue};
    if (one.outcome == Outcome::known) return;
    apply_known_issues(*issues_, mapped, description, result);
    one.outcome = result.status.outcome;
    one.reason = std::move(result.status.reason);
    one.known_issue = std::move(result.known_issue);
  }

  /// A first plan that loads a library is not comparable. That happens for the first case that needs the library in
  /// each worker process, and the worker is replaced after any case that goes wrong.
  bool has_comparable_first_plan(const CaseResult& one, const CaseRecord& record) {
    if (record.checked_in_parallel()) return false;
    const auto& description = record.description;
    if (description.fresh_process || !one.passed()) loaded_.clear();
    if (!one.on_gpu || !one.passed() || description.fresh_process) return false;
    const bool loads = loaded_.emplace(description.family, description.libraries).second;
    return !loads && one.first_plan_ms;
  }

  void add_conditions(const CaseRecord& record) {
    auto& seen = run_.conditions;
    bool throttled = false;
    const auto take = [&](const Conditions& conditions) {
      throttled = throttled || !conditions.throttles.empty();
      seen.throttles.insert(conditions.throttles.begin(), conditions.throttles.end());
      seen.other_processes = std::max(seen.other_processes, conditions.other_processes);
      seen.others_bytes = std::max(seen.others_bytes, conditions.others_bytes);
    };
    // A parallel check would count gpuqual's other workers as other jobs.
    if (record.check && !record.checked_in_parallel()) take(record.check->conditions);
    for (const auto& round : record.rounds) {
      take(round.conditions);
      if (round.status.passed() && !round.disturbed) add_undisturbed(round);
    }
    // A soak's throttling has its own summary, and does not affect the times.
    if (const auto& soak = record.soak) {
      take({.other_processes = soak->conditions.other_processes, .others_bytes = soak->conditions.others_bytes});
    }
    if (throttled) ++seen.throttled_cases;
    if (record.check && record.check->observations.contains(parallel_out_of_memory_key) && seen.retried_alone++ == 0) {
      seen.retried_id = record.description.id;
      seen.retried_error = record.check->observations.at(parallel_out_of_memory_key);
    }
  }

  void add_undisturbed(const TimingResult& round) {
    const auto& conditions = round.conditions;
    run_.conditions.throttles_while_timing.insert(conditions.throttles.begin(), conditions.throttles.end());
    if (conditions.sm_clock_mhz) clocks_mhz_.push_back(*conditions.sm_clock_mhz);
    if (round.timer_ms && std::isfinite(*round.timer_ms)) timers_ms_.push_back(std::max(*round.timer_ms, 0.0));
    // An extra round has only some of the cases, and so loads less code.
    if (round.round > run_.settings.rounds) return;
    gpu_memory_.add(round.round, round.resident.process_gpu_bytes);
    host_memory_.add(round.round, round.resident.process_host_bytes);
  }

  /// Other cases refer only to CPU baselines and to the `machine` cases, which measure bandwidth and FLOP rate.
  static bool may_be_referred_to(const CaseResult& one) { return !one.on_gpu || one.id.starts_with("machine/"); }

  /// Sets `copy_share`, `fma_share`, `speedup` and `is_cpu_baseline`, which relate a case to other cases of the run.
  void add_shares() {
    // Only the cases that others may refer to are indexed, since a table of all would be slow in a large run.
    std::unordered_map<std::string_view, CaseResult*> timed;
    for (auto& one : run_.cases) {
      if (one.time_ms && may_be_referred_to(one)) timed.emplace(one.id, &one);
    }
    const auto value_of = [&](std::string_view id, std::optional<double> CaseResult::* member) {
      const auto found = timed.find(id);
      return found == timed.end() ? std::nullopt : found->second->*member;
    };
    const auto copy_gb_per_s = value_of(copy_case_id, &CaseResult::gb_per_s);
    for (auto& one : run_.cases) {
      if (!one.time_ms) continue;
      if (one.on_gpu) {
        one.copy_share = ratio(one.gb_per_s, copy_gb_per_s);
        one.fma_share = ratio(one.gflop_per_s, value_of(fma_case_id(one.traits->traits), &CaseResult::gflop_per_s));
      }
      if (one.baseline != one.id) one.speedup = ratio(value_of(one.baseline, &CaseResult::time_ms), one.time_ms);
      one.baseline_untuned = one.speedup && untuned_.contains(one.baseline);
      if (one.speedup && one.on_gpu && !is_plugin_family(one.family)) timed.at(one.baseline)->is_cpu_baseline = true;
    }
  }

  RunResult& run_;
  std::shared_ptr<const KnownIssues> issues_;
  std::unordered_map<std::string, std::shared_ptr<const CaseTraits>> traits_;
  std::string key_;  // a buffer for the keys of `traits_`, reused to avoid allocations
  std::set<std::pair<std::string, std::vector<std::string>>> loaded_;
  std::set<std::string> untuned_;
  std::vector<double> clocks_mhz_;
  std::vector<double> timers_ms_;
  ProcessMemory gpu_memory_;
  ProcessMemory host_memory_;
};

}  // namespace

std::string RunResult::version_of(std::string_view library) const {
  const auto* found = find_library(machine.libraries, library);
  return found == nullptr ? "" : found->version;
}

RunResult result_of(Run run) {
  const int other_processes = std::max(run.machine().gpu.other_processes, run.latest_gpu().other_processes);
  RunResult result{.id = run.id(),
                   .started = run.started(),
                   .settings = run.settings(),
                   .machine = run.latest_machine(),
                   .first_gpu = run.machine().gpu,
                   .hosts = run.hosts(),
                   .incidents = run.incidents(),
                   .resumed = run.resumed(),
                   .changed_gpu = run.changed_gpu(),
                   .problems = problems_of(run),
                   .conditions = {.other_processes = other_processes},
                   .health = health_of(run.health()),
                   .soak = soak_totals_of(run)};
  Reducer reducer(result, run.known_issues());
  for (auto records = std::move(run).take_cases(); !records.empty(); records.pop_front()) reducer.add(records.front());
  reducer.finish();
  attribute_memory_to_handles(result);
  return result;
}

void keep_cases(RunResult& run, const std::function<bool(const CaseResult&)>& is_selected) {
  auto all = std::exchange(run.cases, {});
  auto whole = std::make_shared<RunResult>(run);
  whole->cases = std::move(all);
  run.whole = whole;
  run.libraries.clear();
  auto& reasons = run.problems.reasons;
  for (const auto& one : whole->cases) {
    const bool selected = is_selected(one);
    if (selected || one.added || one.id == copy_case_id || one.id == fma_case_id(one.traits->traits)) {
      run.cases.emplace_back(one).added = !selected;
      run.libraries.insert(one.traits->libraries.begin(), one.traits->libraries.end());
      continue;
    }
    ++run.unselected;
    const auto gap = std::ranges::find_if(reasons, [&](const Reason& reason) { return reason.kind == one.gap; });
    if (gap != reasons.end() && --gap->count == 0) reasons.erase(gap);
  }
}

OutcomeCounts count_outcomes(const CaseResults& cases) {
  const auto with_outcome = [&](std::optional<Outcome> outcome) {
    return count_where(cases, [&](const CaseResult& one) { return one.outcome == outcome; });
  };
  return {.asked = cases.size(),
          .checked = count_where(cases, &CaseResult::checked),
          .checked_on_gpu = count_where(cases, [](const CaseResult& one) { return one.checked() && one.on_gpu; }),
          .passed = with_outcome(Outcome::passed),
          .failed = with_outcome(Outcome::failed),
          .errors = with_outcome(Outcome::error),
          .known = with_outcome(Outcome::known),
          .skipped = with_outcome(Outcome::skipped),
          .not_run = with_outcome(std::nullopt),
          .timed = count_where(cases, [](const CaseResult& one) { return one.time_ms.has_value(); })};
}

}  // namespace gpuqual
