#include "analysis/summary.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/completeness.hpp"
#include "analysis/figures.hpp"
#include "analysis/libraries.hpp"
#include "core/median.hpp"

namespace gpuqual {
namespace {

void add_time(Series& series, int round, std::optional<double> ms) {
  // A launch can be too short for the clock, and 0 has no logarithm.
  constexpr double least_ms = 1e-6;
  if (ms && is_duration(*ms)) series.push_back({.round = round, .log_ms = std::log(std::max(*ms, least_ms))});
}

std::vector<Check> largest_errors(const std::vector<Check>& checks) {
  std::vector<Check> largest;
  for (const auto& check : checks) {
    if (!passes(check) || check.limit <= 0) continue;
    auto kept = std::ranges::find(largest, check.metric, &Check::metric);
    if (kept == largest.end()) kept = largest.insert(kept, {.metric = check.metric, .limit = check.limit});
    kept->value = std::max(kept->value, std::abs(check.value));
  }
  return largest;
}

Observations behaviours_in(const Observations& observations) {
  Observations behaviours;
  for (const auto& [name, value] : observations) {
    if (name.starts_with(behaviour_prefix)) behaviours.emplace(name.substr(behaviour_prefix.size()), value);
  }
  return behaviours;
}

class Summariser {
 public:
  explicit Summariser(RunSummary& run) : run_(run) {}

  void add(const CaseRecord& record) {
    const auto& description = record.description;
    CaseSummary one{.id = description.id,
                    .family = description.family,
                    .labels = shared(labels_of(description)),
                    .elements = description.elements,
                    .on_gpu = description.on_gpu,
                    .host_driven = description.host_driven,
                    .added = record.added,
                    .timed = record.timed,
                    .shared_card = description.on_gpu && record.checked_in_parallel()};
    if (record.check && !record.needs_check()) {
      one.status = record.deciding_result()->status;
      one.digest = record.check->digest;
      one.errors = largest_errors(record.check->checks);
      one.behaviours = behaviours_in(record.check->observations);
      one.memory = record.check->memory;
    }
    add_first_plan(one, record);
    add_rounds(one, record);
    run_.cases.push_back(std::move(one));
  }

  [[nodiscard]] std::optional<double> clock_mhz() const { return median(clocks_mhz_); }

 private:
  std::shared_ptr<const Labels> shared(const Labels& labels) {
    auto& known = labels_[labels];
    if (!known) known = std::make_shared<const Labels>(labels);
    return known;
  }

  /// A worker loads a library for the first case that needs it, and is replaced after a case that went wrong.
  void add_first_plan(CaseSummary& one, const CaseRecord& record) {
    if (record.checked_in_parallel()) return;
    const auto& description = record.description;
    if (description.fresh_process || !one.passed()) loaded_.clear();
    if (!one.on_gpu || !one.passed() || description.fresh_process) return;
    const bool loads = loaded_.emplace(description.family, description.libraries).second;
    if (!loads && record.check && is_duration(record.check->first_plan_ms.value_or(-1))) {
      one.first_plan_ms = record.check->first_plan_ms;
    }
  }

  void add_rounds(CaseSummary& one, const CaseRecord& record) {
    const auto rounds = timed_rounds(record);
    one.execution.reserve(rounds.size());
    one.planning.reserve(rounds.size());
    for (const auto& [result, median_ms] : rounds) {
      if (result->disturbed) continue;
      if (result->method == TimingMethod::events) one.with_launch_gaps = true;
      add_time(one.execution, result->round, median_ms);
      add_time(one.planning, result->round, result->plan_ms);
      const auto& conditions = result->conditions;
      run_.throttles.insert(conditions.throttles.begin(), conditions.throttles.end());
      if (conditions.sm_clock_mhz) clocks_mhz_.push_back(*conditions.sm_clock_mhz);
    }
  }

  RunSummary& run_;
  std::map<Labels, std::shared_ptr<const Labels>> labels_;
  std::set<std::pair<std::string, std::vector<std::string>>> loaded_;
  std::vector<double> clocks_mhz_;
};

}  // namespace

std::optional<Estimate> estimate_of(const Series& series) {
  std::vector<double> values(series.size());
  std::ranges::transform(series, values.begin(), &LogTime::log_ms);
  return estimate_of(std::move(values));
}

double centre_of(const Series& series) { return estimate_of(series).value_or(Estimate{series.front().log_ms}).mean; }

RunSummary summarise(const Run& run) {
  RunSummary summary{.started = run.started(),
                     .settings = run.settings(),
                     .machine = run.latest_machine(),
                     .hosts = run.hosts(),
                     .libraries = libraries_under_test(run),
                     .failures = run_failures(run),
                     .gaps = run_gaps(run),
                     .resumed = run.resumed(),
                     .changed_card = run.changed_card()};
  summary.cases.reserve(run.cases().size());
  Summariser summariser(summary);
  for (const auto& record : run.cases()) summariser.add(record);
  summary.clock_mhz = summariser.clock_mhz();
  return summary;
}

}  // namespace gpuqual
