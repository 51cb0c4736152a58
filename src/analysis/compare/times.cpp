#include "analysis/compare/times.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <unordered_map>

#include "core/median.hpp"

namespace gpuqual {
namespace {

/// A run has one first plan of a case, so its noise must be assumed. These are standard deviations of a logarithm.
constexpr double first_plan_deviation = 0.25;
constexpr double total_first_plan_deviation = 0.15;
constexpr double assumed_freedom = 1000;

/// The most that launch gaps add to the time of a call that blocks. They are a few microseconds for each kernel.
constexpr double most_gaps_ms = 0.05;

class TimeComparer {
 public:
  TimeComparer(const RunPair& runs, const Thresholds& thresholds, const FleetCorrection& fleet)
      : runs_(runs), thresholds_(thresholds), fleet_(fleet) {}

  std::vector<TimeChange> compare() && {
    add_rounds(Measure::execution, all_);
    for (const auto& change : all_) executions_.emplace(change.subject, executions_.size());
    for (const auto& pair : runs_.pairs) {
      if (pair.both_timed()) refine_execution(pair, all_[executions_.at(pair.after)]);
    }
    add_where_telling(Measure::mean_execution);
    add_where_telling(Measure::call);
    add_rounds(Measure::planning, all_);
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

  /// Round by round, which takes out whatever drift the two had in common.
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

  static TimeChange without_evidence(const CaseResult& subject, Measure measure, const std::vector<double>& before,
                                     const std::vector<double>& after) {
    TimeChange change{.subject = &subject,
                      .measure = measure,
                      .doubt = after.empty() ? FindingContext::no_later_time : FindingContext::one_round,
                      .weight = Weight::decisive,
                      .before_ms = std::exp(centre_of(before))};
    if (!after.empty()) change.ratio = std::exp(centre_of(after)) / change.before_ms;
    return change;
  }

  /// A call that blocks, or that drives the GPU from the host, takes as long as its execution.
  static bool applies(const CasePair& pair, Measure measure) {
    if (!pair.both_passed()) return false;
    return measure != Measure::call || (!pair.before->has_launch_gaps() && !pair.after->has_launch_gaps());
  }

  void add_rounds(Measure measure, std::vector<TimeChange>& changes) const {
    MultipleComparison comparison(measure, thresholds_, fleet_);
    for (const auto& pair : runs_.pairs) {
      if (!applies(pair, measure)) continue;
      auto before = pair.before->log_times(measure);
      if (before.empty()) continue;
      auto after = pair.after->log_times(measure);
      const auto earlier = estimate_of(before);
      if (!earlier || after.size() < 2) {
        // A case that lacks whole rounds is reported once, and a measure that a run lacks is reported for all cases.
        const bool has_rounds = std::min(pair.before->rounds.size(), pair.after->rounds.size()) >= 2;
        if (measure == Measure::execution || (measure == Measure::planning && has_rounds)) {
          changes.push_back(without_evidence(*pair.after, measure, before, after));
        }
        continue;
      }
      const bool gaps = measure < Measure::call && pair.gained_gaps();
      TimeEvidence evidence{.subject = pair.after,
                            .before = earlier->mean,
                            .ratio = LogRatio(std::move(after), *earlier),
                            .baseline_skew = std::max(0.0, earlier->mean - median(std::move(before)).value_or(0)),
                            .host_allowance = host_allowance(*pair.after, measure),
                            .method_allowance = gaps ? std::log1p(most_gaps_ms / std::exp(earlier->mean)) : 0};
      if (alternated_) evidence.ratio.add_pairs(paired_differences(pair, measure));
      comparison.add(std::move(evidence));
    }
    comparison.conclude(changes);
  }

  /// Applies what the estimate alone does not show: a change of method, and rounds that are much slower than the rest.
  void refine_execution(const CasePair& pair, TimeChange& change) const {
    const bool settled_as_bad =
        change.trend == Trend::slower || (change.trend == Trend::inconclusive && change.weight == Weight::decisive);
    const auto doubt = [&](FindingContext why, Weight weight) {
      if (settled_as_bad) return;
      change.trend = Trend::inconclusive;
      change.doubt = why;
      change.weight = weight;
    };
    const auto before = pair.before->log_times(Measure::execution);
    const auto after = pair.after->log_times(Measure::execution);
    const double usual = median(before).value_or(0);
    const auto earlier_slow = count_slow_rounds(*pair.after, before, usual);
    // A case that is slower throughout has that finding, so its slow rounds must stand out from its own.
    const auto slow =
        count_slow_rounds(*pair.after, after, change.trend == Trend::slower ? median(after).value_or(0) : usual);
    if (before.size() > 1 && slow >= 2 + 2 * earlier_slow) change.slow_rounds = slow;
    if (slow > earlier_slow) doubt(FindingContext::one_slow_round, Weight::share);
    if (pair.gained_gaps()) doubt(FindingContext::later_has_gaps, Weight::none);
    if (pair.lost_gaps()) doubt(FindingContext::earlier_has_gaps, Weight::decisive);
  }

  /// Rounds on the GPU have been seen to stray by 10%, and rounds on the host by a factor of 6.
  [[nodiscard]] std::uint32_t count_slow_rounds(const CaseResult& subject, std::span<const double> rounds,
                                                double usual) const {
    const double stray = depends_on_host(subject, Measure::execution) ? std::numbers::ln10 : std::log(1.5);
    if (std::ranges::max(rounds) <= usual + stray) return 0;
    const double limit = std::max({usual + stray, std::log(std::exp(usual) + most_gaps_ms),
                                   usual + thresholds_.allowance(subject, Measure::execution, usual).inexcusable()});
    return static_cast<std::uint32_t>(std::ranges::count_if(rounds, [&](double value) { return value > limit; }));
  }

  /// Whether the mean launch of a case has merely moved with its median launch, which is reported already.
  [[nodiscard]] bool follows_median(const TimeChange& mean) const {
    constexpr double slack = 1.1;
    const auto& execution = all_[executions_.at(mean.subject)];
    const bool reported =
        execution.trend == Trend::slower ||
        (mean.trend != Trend::slower && execution.trend == Trend::inconclusive && execution.weight == Weight::decisive);
    return mean.trend == Trend::faster || (reported && mean.ratio.value_or(0) < slack * execution.ratio.value_or(0));
  }

  /// These measures are noisier than the median launch, so an interval that merely reaches the threshold is no cause
  /// for doubt.
  void add_where_telling(Measure measure) {
    std::vector<TimeChange> changes;
    add_rounds(measure, changes);
    std::erase_if(changes, [&](const TimeChange& change) {
      const bool doubtful = change.trend == Trend::inconclusive;
      if (change.trend == Trend::same) return true;
      if (doubtful && (change.weight != Weight::decisive || change.doubt == FindingContext::too_noisy)) return true;
      return measure == Measure::mean_execution && follows_median(change);
    });
    all_.insert(all_.end(), changes.begin(), changes.end());
  }

  void add_first_plans() {
    static const CaseResult whole_run{.id = std::string(whole_run_id)};
    MultipleComparison of_cases(Measure::first_planning, thresholds_, fleet_);
    auto of_total = of_cases;
    const auto add = [&](MultipleComparison& to, const CaseResult& subject, double before_ms, double after_ms,
                         double deviation) {
      if (before_ms <= 0 || after_ms <= 0) return;
      const Estimate estimate{std::log(after_ms / before_ms), 2 * deviation * deviation, assumed_freedom};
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
  std::unordered_map<const CaseResult*, std::size_t> executions_;  // the position of each case's execution in `all_`
};

}  // namespace

FirstPlans first_plans_of(const RunPair& runs) {
  for (const auto* run : {&runs.before, &runs.after}) {
    if (!run->settings.kept_cache) return FirstPlans::cache_unrecorded;
    if (*run->settings.kept_cache) return FirstPlans::cache_kept;
    if (run->settings.merged_shards) return FirstPlans::merged;
    if (run->resumed) return FirstPlans::resumed;
  }
  // A case finds the kernels that earlier ones compiled.
  return runs.same_order() ? FirstPlans::comparable : FirstPlans::other_order;
}

std::vector<TimeChange> compare_times(const RunPair& runs, const Thresholds& thresholds, const FleetCorrection& fleet) {
  return TimeComparer(runs, thresholds, fleet).compare();
}

}  // namespace gpuqual
