#include "analysis/compare/times.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/compare/trial.hpp"

namespace gpuqual {
namespace {

/// A run has one first plan of a case, so its noise must be assumed. These are standard deviations of a logarithm.
constexpr double first_plan_deviation = 0.25;
constexpr double total_first_plan_deviation = 0.15;
constexpr double assumed_freedom = 1000;

/// Round by round, which takes out whatever drift the two had in common.
std::optional<Estimate> paired_difference(const Series& after, const Series& before) {
  std::vector<double> differences;
  for (const auto& one : after) {
    const auto twin = std::ranges::find(before, one.round, &LogTime::round);
    if (twin != before.end()) differences.push_back(one.log_ms - twin->log_ms);
  }
  return estimate_of(std::move(differences));
}

TimeChange without_evidence(const CaseSummary& subject, Measure measure, const Series& before, const Series& after) {
  TimeChange change{.subject = &subject,
                    .measure = measure,
                    .doubt = "the later run has no time",
                    .weight = Weight::decisive,
                    .before_ms = std::exp(centre_of(before))};
  if (after.empty()) return change;
  change.doubt = "one round says nothing about noise";
  change.ratio = std::exp(centre_of(after)) / change.before_ms;
  return change;
}

void add_rounds(Measure measure, const Sides& sides, Trial trial, std::vector<TimeChange>& all) {
  const auto series = measure == Measure::execution ? &CaseSummary::execution : &CaseSummary::planning;
  const bool alternated = sides.alternated();
  for (const auto& pair : sides.pairs) {
    if (!pair.both_passed() || (pair.before->*series).empty()) continue;
    const auto before = estimate_of(pair.before->*series);
    const auto after = estimate_of(pair.after->*series);
    if (!before || !after) {
      // Once is enough for a case that lacks whole rounds.
      if (measure == Measure::planning && std::min(pair.before->execution.size(), pair.after->execution.size()) < 2)
        continue;
      all.push_back(without_evidence(*pair.after, measure, pair.before->*series, pair.after->*series));
      continue;
    }
    auto log_ratio = difference(*after, *before);
    // Pairing costs half the degrees of freedom, so it pays only if there was drift.
    const auto paired = alternated ? paired_difference(pair.after->*series, pair.before->*series) : std::nullopt;
    if (paired && 2 * paired->half_width() < log_ratio.half_width()) log_ratio = *paired;
    trial.add(*pair.after, before->mean, log_ratio);
  }
  trial.conclude(all);
}

void add_first_plans(const Sides& sides, Trial trial, std::vector<TimeChange>& all) {
  static const CaseSummary whole_run{.id = std::string(whole_run_id)};
  Trial of_total = trial;
  const auto add = [](Trial& to, const CaseSummary& subject, double before_ms, double after_ms, double deviation) {
    if (before_ms <= 0 || after_ms <= 0) return;
    to.add(subject, std::log(before_ms),
           {.mean = std::log(after_ms / before_ms), .variance = 2 * deviation * deviation, .freedom = assumed_freedom});
  };
  double before_ms = 0;
  double after_ms = 0;
  for (const auto& pair : sides.pairs) {
    const auto before = pair.before->first_plan_ms;
    const auto after = pair.after->first_plan_ms;
    if (!before || !after) continue;
    add(trial, *pair.after, *before, *after, first_plan_deviation);
    before_ms += *before;
    after_ms += *after;
  }
  add(of_total, whole_run, before_ms, after_ms, total_first_plan_deviation);
  of_total.conclude(all);
  trial.conclude(all);
}

}  // namespace

std::string_view first_plans_differ(const Sides& sides) {
  for (const auto* run : {&sides.before, &sides.after}) {
    if (!run->settings.kept_cache) return "a run does not say whether its cache was empty";
    if (*run->settings.kept_cache) return "a run used --kernel-cache";
    if (run->settings.merged_shards) return "a run was merged from shards";
    if (run->resumed) return "a run was resumed";
  }
  // A case finds the kernels that earlier ones compiled.
  return sides.same_order() ? "" : "the runs did not check the same cases alone, in the same order";
}

std::vector<TimeChange> compare_times(const Sides& sides, const Thresholds& thresholds, const Company& company) {
  const auto trial_of = [&](Measure measure) { return Trial(measure, sides.different_nodes(), thresholds, company); };
  std::vector<TimeChange> all;
  for (const auto measure : {Measure::execution, Measure::planning}) add_rounds(measure, sides, trial_of(measure), all);
  if (first_plans_differ(sides).empty()) add_first_plans(sides, trial_of(Measure::first_planning), all);
  return all;
}

}  // namespace gpuqual
