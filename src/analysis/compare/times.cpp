#include "analysis/compare/times.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "analysis/compare/run_pair.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

/// The rounds of the later run that were much slower than usual. The trimmed mean alone would ignore them.
struct SlowRounds {
  std::uint32_t count = 0;
  bool is_new = false;         ///< True if there are more slow rounds than in the earlier run.
  bool is_regression = false;  ///< True if slow rounds recur, or one is far beyond any noise that has been observed.
};

/// Both runs must have the measure of `change` in at least two rounds.
SlowRounds slow_rounds_of(const CasePair& pair, const TimeChange& change, const Thresholds& thresholds);

// A round counts as slow from the factor `slow`, and a single round is a regression from `extreme`. On idle nodes,
// rounds have been seen to vary by 10% on the GPU, and by a factor of 6 on the host.
struct Factors {
  double slow;
  double extreme;
};
constexpr Factors gpu_factors{1.5, 10};
constexpr Factors host_factors{10, 100};

/// A round counts as slow only if it loses at least this much time.
constexpr double min_loss_ms = 0.05;

std::uint32_t count_beyond(const std::vector<double>& log_times, double limit_ms) {
  const double limit = std::log(limit_ms);
  return static_cast<std::uint32_t>(std::ranges::count_if(log_times, [&](double value) { return value > limit; }));
}

SlowRounds slow_rounds_of(const CasePair& pair, const TimeChange& change, const Thresholds& thresholds) {
  const auto measure = change.measure;
  // Fast path: most cases have no round that is even a third slower than the fastest of either run.
  const auto [fastest, slowest] = pair.after->range_of(measure);
  if (slowest - std::min(fastest, pair.before->range_of(measure).first) < 0.3) return {};

  const auto factors = depends_on_host(*pair.after, measure) ? host_factors : gpu_factors;
  const auto count = [&](const std::vector<double>& log_times, double usual, double factor) {
    const double usual_ms = std::exp(usual);
    const double hard_limit = std::exp(thresholds.allowance(*pair.after, measure, usual).hard_limit());
    return count_beyond(log_times, std::max(usual_ms * std::max(factor, hard_limit), usual_ms + min_loss_ms));
  };
  const auto before = pair.before->log_times(measure);
  const auto after = pair.after->log_times(measure);
  const double earlier_usual = median(before).value_or(0);
  // A case that is slower overall already has a finding, so its rounds are compared with its own new median.
  const double usual = change.trend == Trend::slower ? median(after).value_or(0) : earlier_usual;
  const auto earlier = count(before, earlier_usual, factors.slow);
  const auto later = count(after, usual, factors.slow);
  const bool extreme = count(after, usual, factors.extreme) > 2 * count(before, earlier_usual, factors.extreme);
  return {.count = later, .is_new = later > earlier, .is_regression = extreme || later >= 2 + 2 * earlier};
}

/// A first plan is measured once per run, so its noise must be assumed. These are standard deviations of ln(time).
constexpr double first_plan_deviation = 0.25;
constexpr double total_first_plan_deviation = 0.15;
constexpr double assumed_degrees = 1000;

/// An upper bound on what launch gaps add to the time of a blocking call, at a few microseconds per kernel.
constexpr double max_gaps_ms = 0.05;

class TimeComparer {
 public:
  TimeComparer(const RunPair& runs, const Thresholds& thresholds, const FleetCorrection& fleet)
      : runs_(runs), thresholds_(thresholds), fleet_(fleet) {}

  std::vector<TimeChange> compare() && {
    all_.reserve(2 * runs_.pairs.size());
    add(Measure::execution);
    add(Measure::mean_execution);
    add(Measure::call);
    add(Measure::planning);
    if (first_plans_of(runs_) == FirstPlans::comparable) add_first_plans();
    return std::move(all_);
  }

 private:
  [[nodiscard]] double host_allowance(const CaseResult& subject, Measure measure) const {
    if (different_nodes_) return depends_on_host(subject, measure) ? other_node_allowance : 0;
    // On one node, only the threads of a CPU case depend on how many CPUs the job was given.
    const double before = std::max(runs_.before.machine.host.cpus, 1);
    const double after = std::max(runs_.after.machine.host.cpus, 1);
    return subject.on_gpu ? 0 : std::abs(std::log(before / after));
  }

  /// Subtracts the times of rounds with the same number, which cancels any drift that both runs shared.
  static std::vector<double> paired_differences(const CasePair& pair, Measure measure) {
    std::vector<double> differences;
    for (const auto& round : pair.after->rounds) {
      const auto twin = std::ranges::find(pair.before->rounds, round.round, &RoundTimes::round);
      if (twin == pair.before->rounds.end()) continue;
      const double difference = round.of(measure) - twin->of(measure);
      if (!std::isnan(difference)) differences.push_back(difference);
    }
    return differences;
  }

  static TimeChange untested_change(const CaseResult& subject, Measure measure, const std::vector<double>& before,
                                    const std::vector<double>& after) {
    TimeChange change{.subject = &subject,
                      .measure = measure,
                      .context = after.empty() ? FindingContext::no_later_time : FindingContext::one_round,
                      .impact = VerdictImpact::blocking,
                      .before_ms = std::exp(centre_of(before))};
    if (!after.empty()) change.ratio = std::exp(centre_of(after)) / change.before_ms;
    return change;
  }

  /// The call time is not compared for a blocking or host-driven call, where it just repeats the execution time.
  static bool applies(const CasePair& pair, Measure measure) {
    if (!pair.both_passed() || pair.after->only_screened()) return false;
    return measure != Measure::call || (!pair.before->has_launch_gaps() && !pair.after->has_launch_gaps());
  }

  /// Fast path for measures that are not always listed: true if even the slowest later round is within the threshold.
  [[nodiscard]] bool is_clearly_unchanged(const CasePair& pair, Measure measure) const {
    if (is_always_listed(measure)) return false;
    const auto [before, slowest_before] = pair.before->range_of(measure);
    const auto [fastest, after] = pair.after->range_of(measure);
    // The allowance is at least this, so most cases need no more than a subtraction.
    constexpr double min_allowance = 0.09;
    const double change = std::max(after - before, measure == Measure::call ? slowest_before - fastest : 0);
    return change < min_allowance || change < thresholds_.allowance(*pair.after, measure, slowest_before).regression;
  }

  void add(Measure measure) {
    MultipleComparison comparison(measure, thresholds_, fleet_);
    std::vector<TimeChange> changes;
    for (const auto& pair : runs_.pairs) {
      if (!applies(pair, measure) || pair.before->rounds.empty()) continue;
      if (is_clearly_unchanged(pair, measure)) {
        comparison.add_unlisted();
      } else {
        weigh(pair, measure, comparison, changes);
      }
    }
    comparison.conclude(changes);
    for (auto& change : changes) {
      if (change.interval) refine(change);
      if (!is_always_listed(measure) && !is_reportable(change)) continue;
      if (measure == Measure::execution && change.trend != Trend::same) executions_.emplace(change.subject, change);
      all_.push_back(change);
    }
  }

  void weigh(const CasePair& pair, Measure measure, MultipleComparison& comparison,
             std::vector<TimeChange>& untested) const {
    auto before = pair.before->log_times(measure);
    if (before.empty()) return;
    auto after = pair.after->log_times(measure);
    const auto earlier = estimate_of(before);
    if (!earlier || after.size() < 2) {
      // A case that lacks whole rounds is reported once, and a measure that a run lacks is reported for all cases.
      const bool has_rounds = std::min(pair.before->rounds.size(), pair.after->rounds.size()) >= 2;
      if (measure == Measure::execution || (measure == Measure::planning && has_rounds)) {
        untested.push_back(untested_change(*pair.after, measure, before, after));
      }
      return;
    }
    const bool gaps = measure < Measure::call && pair.gained_gaps();
    TimeEvidence evidence{.subject = pair.after,
                          .earlier = pair.before,
                          .before = earlier->mean,
                          .ratio = LogRatio(std::move(after), *earlier),
                          .baseline_skew = std::max(0.0, earlier->mean - median(std::move(before)).value_or(0)),
                          .host_allowance = host_allowance(*pair.after, measure),
                          .method_allowance = gaps ? std::log1p(max_gaps_ms / std::exp(earlier->mean)) : 0};
    if (alternated_) evidence.ratio.add_pairs(paired_differences(pair, measure));
    comparison.add(std::move(evidence));
  }

  /// Accounts for what the estimate does not show: rounds much slower than the rest, and a change of timing method.
  void refine(TimeChange& change) const {
    const CasePair pair{change.earlier, change.subject};
    const auto slow = slow_rounds_of(pair, change, thresholds_);
    if (slow.is_regression) change.slow_rounds = slow.count;
    if (change.measure != Measure::execution || change.blocks_pass()) return;
    const auto set_inconclusive = [&](FindingContext why, VerdictImpact impact) {
      change.trend = Trend::inconclusive;
      change.context = why;
      change.impact = impact;
    };
    if (slow.is_new) set_inconclusive(FindingContext::one_slow_round, VerdictImpact::tolerated);
    if (pair.gained_gaps()) set_inconclusive(FindingContext::later_has_gaps, VerdictImpact::none);
    if (pair.lost_gaps()) set_inconclusive(FindingContext::earlier_has_gaps, VerdictImpact::blocking);
  }

  /// Decides whether to list a mean or call time, and resets its trend if not. Both are noisier than the median, so an
  /// interval that merely reaches the threshold is ignored. So is a mean that only moved along with the median.
  [[nodiscard]] bool is_reportable(TimeChange& change) const {
    constexpr double slack = 1.1;
    const bool mean = change.measure == Measure::mean_execution;
    bool reportable = change.blocks_pass() || (change.trend == Trend::faster && !mean);
    if (const auto found = mean ? executions_.find(change.subject) : executions_.end(); found != executions_.end()) {
      const auto& median = found->second;
      const bool reported = median.trend == Trend::slower || (median.blocks_pass() && change.trend != Trend::slower);
      if (reported && change.ratio.value_or(0) < slack * median.ratio.value_or(0)) reportable = false;
      if (median.slow_rounds > 0) change.slow_rounds = 0;
      if (median.slow_rounds > 0 && change.trend != Trend::slower) reportable = false;
    }
    if (!reportable) change.trend = Trend::same;
    return reportable || change.slow_rounds > 0;
  }

  void add_first_plans() {
    static const CaseResult whole_run{.id = std::string(whole_run_id)};
    MultipleComparison of_cases(Measure::first_planning, thresholds_, fleet_);
    auto of_total = of_cases;
    const auto add = [&](MultipleComparison& to, const CaseResult& subject, double before_ms, double after_ms,
                         double deviation) {
      if (before_ms <= 0 || after_ms <= 0) return;
      const Estimate estimate{std::log(after_ms / before_ms), 2 * deviation * deviation, assumed_degrees};
      to.add({.subject = &subject,
              .before = std::log(before_ms),
              .ratio = LogRatio(estimate),
              .host_allowance = different_nodes_ ? other_node_allowance : 0});
    };
    double before_ms = 0;
    double after_ms = 0;
    for (const auto& [before, after] : runs_.pairs) {
      if (!before->first_plan_comparable || !after->first_plan_comparable) continue;
      add(of_cases, *after, before->first_plan_ms.value_or(0), after->first_plan_ms.value_or(0), first_plan_deviation);
      before_ms += before->first_plan_ms.value_or(0);
      after_ms += after->first_plan_ms.value_or(0);
    }
    add(of_total, whole_run, before_ms, after_ms, total_first_plan_deviation);
    of_total.conclude(all_);
    of_cases.conclude(all_);
  }

  const RunPair& runs_;
  const Thresholds& thresholds_;
  const FleetCorrection& fleet_;
  bool different_nodes_ = runs_.different_nodes();
  bool alternated_ = runs_.alternated();
  std::vector<TimeChange> all_;
  std::unordered_map<const CaseResult*, TimeChange> executions_;  // only those whose trend is not `same`
};

}  // namespace

FirstPlans first_plans_of(const RunPair& runs) {
  for (const auto* run : {&runs.before, &runs.after}) {
    if (!run->settings.kept_cache) return FirstPlans::cache_unrecorded;
    if (*run->settings.kept_cache) return FirstPlans::cache_kept;
    if (run->settings.merged_shards) return FirstPlans::merged;
    if (run->resumed) return FirstPlans::resumed;
  }
  // The order matters, because a case reuses the kernels that earlier cases compiled.
  return runs.same_order() ? FirstPlans::comparable : FirstPlans::other_order;
}

std::vector<TimeChange> compare_times(const RunPair& runs, const Thresholds& thresholds, const FleetCorrection& fleet) {
  if (runs.has_survey()) return {};
  return TimeComparer(runs, thresholds, fleet).compare();
}

}  // namespace gpuqual
