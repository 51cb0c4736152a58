#include "analysis/compare/times.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gpuqual {
namespace {

/// By measure, the chance of any false alarm in a comparison. Together they make 1%.
constexpr std::array risks{0.006, 0.002, 0.002};
/// Nodes with like cards were seen to differ by 60% in transfers and CPU work, and by 50% in planning.
constexpr double node_allowance = std::numbers::ln2;
/// A run has one first plan of a case, so its noise must be assumed. These are standard deviations of a logarithm.
constexpr double first_plan_deviation = 0.25;
constexpr double total_first_plan_deviation = 0.15;
constexpr double assumed_freedom = 1000;
constexpr double missed_share = 0.2;

/// The comparisons of one measure, which are corrected for their number together.
class Trial {
 public:
  Trial(Measure measure, const Sides& sides, const Thresholds& thresholds)
      : measure_(measure), different_nodes_(sides.different_nodes()), thresholds_(thresholds) {}

  void add(const CaseSummary& subject, double before_log_ms, const Estimate& log_ratio) {
    ++tests_;
    const auto allowance = thresholds_.allowance(subject, measure_, before_log_ms);
    // Where there is no plan to speak of, there is nothing to report either.
    const bool trifling = allowance.regression > node_allowance && log_ratio.mean < allowance.regression;
    if (measure_ != Measure::execution && trifling) return;
    const double half_width = log_ratio.half_width();
    changes_.push_back(
        {.subject = &subject,
         .measure = measure_,
         .before_ms = std::exp(before_log_ms),
         .ratio = std::exp(log_ratio.mean),
         .interval = Interval{std::exp(log_ratio.mean - half_width), std::exp(log_ratio.mean + half_width)}});
    estimates_.push_back(log_ratio);
    allowances_.push_back(allowance);
  }

  void conclude(std::vector<TimeChange>& all) {
    const auto slower = significantly_positive(estimates_, tests_, risk());
    auto opposites = estimates_;
    for (auto& one : opposites) one.mean = -one.mean;
    const auto faster = significantly_positive(opposites, tests_, risk());
    for (std::size_t index = 0; index < changes_.size(); ++index) {
      rule(changes_[index], estimates_[index], allowances_[index], slower[index] || faster[index]);
    }
    all.insert(all.end(), changes_.begin(), changes_.end());
  }

 private:
  [[nodiscard]] double risk() const { return risks.at(static_cast<std::size_t>(measure_)); }

  void rule(TimeChange& change, const Estimate& log_ratio, const Allowance& allowance, bool significant) const {
    const bool node_matters = different_nodes_ && depends_on_host(*change.subject, measure_);
    const double half_width = log_ratio.half_width();
    const double least = std::max(allowance.regression, node_matters ? node_allowance + half_width : 0);
    const double least_significant = log_ratio.margin(risk() / static_cast<double>(tests_));
    change.detectable = std::exp(std::max(least, least_significant) + log_ratio.margin(missed_share));
    if (significant && std::abs(log_ratio.mean) > least) {
      change.trend = log_ratio.mean > 0 ? Trend::slower : Trend::faster;
    } else if (log_ratio.mean + half_width < allowance.doubt) {
      change.trend = Trend::same;
    } else if (node_matters && log_ratio.mean > half_width) {
      change.doubt = "the other node may explain it";
    } else {
      change.doubt = log_ratio.mean > allowance.regression ? "over the threshold, and not significant"
                                                           : "the interval reaches the threshold";
    }
  }

  Measure measure_;
  bool different_nodes_;
  const Thresholds& thresholds_;
  std::size_t tests_ = 0;
  std::vector<TimeChange> changes_;
  std::vector<Estimate> estimates_;
  std::vector<Allowance> allowances_;
};

/// Round by round, which takes out whatever drift the two had in common.
std::optional<Estimate> paired_difference(const Series& after, const Series& before) {
  std::vector<double> differences;
  for (const auto& one : after) {
    const auto twin = std::ranges::find(before, one.round, &LogTime::round);
    if (twin != before.end()) differences.push_back(one.log_ms - twin->log_ms);
  }
  return estimate_of(std::move(differences));
}

double centre_of(const Series& series) { return estimate_of(series).value_or(Estimate{series.front().log_ms}).mean; }

TimeChange without_evidence(const CaseSummary& subject, const Series& before, const Series& after) {
  TimeChange change{
      .subject = &subject, .doubt = "the later run has no time", .before_ms = std::exp(centre_of(before))};
  if (after.empty()) return change;
  change.doubt = "one round says nothing about noise";
  change.ratio = std::exp(centre_of(after)) / change.before_ms;
  return change;
}

void add_rounds(Measure measure, const Sides& sides, const Thresholds& thresholds, std::vector<TimeChange>& all) {
  const auto series = measure == Measure::execution ? &CaseSummary::execution : &CaseSummary::planning;
  const bool alternated = sides.alternated();
  Trial trial(measure, sides, thresholds);
  for (const auto& pair : sides.pairs) {
    if (!pair.both_passed() || (pair.before->*series).empty()) continue;
    const auto before = estimate_of(pair.before->*series);
    const auto after = estimate_of(pair.after->*series);
    if (!before || !after) {
      if (measure != Measure::execution) continue;
      all.push_back(without_evidence(*pair.after, pair.before->*series, pair.after->*series));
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

void add_first_plans(const Sides& sides, const Thresholds& thresholds, std::vector<TimeChange>& all) {
  static const CaseSummary whole_run{.id = std::string(whole_run_id)};
  Trial trial(Measure::first_planning, sides, thresholds);
  Trial of_total = trial;
  const auto add = [](Trial& to, const CaseSummary& subject, double before_ms, double after_ms, double deviation) {
    if (before_ms <= 0 || after_ms <= 0) return;
    to.add(subject, std::log(before_ms),
           {.mean = std::log(after_ms / before_ms), .variance = 2 * deviation * deviation, .freedom = assumed_freedom});
  };
  double before_ms = 0;
  double after_ms = 0;
  for (const auto& [before, after] : sides.pairs) {
    if (!before->first_plan_ms || !after->first_plan_ms) continue;
    add(trial, *after, *before->first_plan_ms, *after->first_plan_ms, first_plan_deviation);
    before_ms += *before->first_plan_ms;
    after_ms += *after->first_plan_ms;
  }
  add(of_total, whole_run, before_ms, after_ms, total_first_plan_deviation);
  of_total.conclude(all);
  trial.conclude(all);
}

}  // namespace

std::string_view name_of(Trend trend) {
  constexpr std::array names{"same", "slower", "faster", "inconclusive"};
  return names.at(static_cast<std::size_t>(trend));
}

std::string_view name_of(Measure measure) {
  constexpr std::array names{"execution", "planning", "first_planning"};
  return names.at(static_cast<std::size_t>(measure));
}

std::string_view first_plans_differ(const Sides& sides) {
  for (const auto* run : {&sides.before, &sides.after}) {
    if (!run->settings.kept_cache) return "a run does not say whether its cache was empty";
    if (*run->settings.kept_cache) return "a run used --kernel-cache";
    if (run->resumed) return "a run was resumed";
  }
  // A case finds the kernels that earlier ones compiled.
  const bool alike = std::ranges::equal(sides.before.cases, sides.after.cases, {}, &CaseSummary::id, &CaseSummary::id);
  const bool paired = std::ranges::all_of(sides.pairs, &CasePair::in_both);
  return alike && paired ? "" : "the runs do not have the same cases in the same order";
}

std::vector<TimeChange> compare_times(const Sides& sides, const Thresholds& thresholds) {
  std::vector<TimeChange> all;
  add_rounds(Measure::execution, sides, thresholds, all);
  add_rounds(Measure::planning, sides, thresholds, all);
  if (first_plans_differ(sides).empty()) add_first_plans(sides, thresholds, all);
  return all;
}

std::optional<Finding> finding_of(const TimeChange& change) {
  constexpr std::array slower{Kind::slower, Kind::slower_planning, Kind::slower_first_plan};
  constexpr std::array faster{Kind::faster, Kind::faster_planning, Kind::faster_first_plan};
  const auto measure = static_cast<std::size_t>(change.measure);
  Kind kind = change.trend == Trend::slower ? slower.at(measure) : faster.at(measure);
  if (change.trend == Trend::same) return std::nullopt;
  if (change.trend == Trend::inconclusive) {
    // One observation can never show that a time is the same.
    if (change.measure == Measure::first_planning) return std::nullopt;
    kind = change.measure == Measure::execution ? Kind::inconclusive : Kind::inconclusive_planning;
  }
  auto detail = fmt::format("{:.4g} ms before", change.before_ms);
  if (const auto ratio = change.ratio) {
    detail = fmt::format("{:.4g} -> {:.4g} ms, {}", change.before_ms, change.before_ms * *ratio, change_text(*ratio));
  }
  if (const auto interval = change.interval) {
    detail += fmt::format(" ({} to {})", change_text(interval->low), change_text(interval->high));
  }
  return Finding{.kind = kind,
                 .id = change.subject->id,
                 .detail = std::move(detail),
                 .context = change.doubt,
                 .ratio = change.ratio,
                 .interval = change.interval};
}

}  // namespace gpuqual
