#include "analysis/compare/multiple_comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace gpuqual {
namespace {

/// The probability of any false alarm in a comparison, indexed by `Measure`. The sum is 1%.
constexpr std::array risks{0.006, 0.0005, 0.0005, 0.0015, 0.0015};
constexpr double missed_share = 0.2;

/// Returns the upper end of the interval, narrowed by the paired differences if the runs alternated their rounds.
double high_of(const LogRatio& ratio) {
  const auto& pairs = ratio.pairs();
  return pairs ? std::min(ratio.high(), std::max(pairs->second, ratio.centre())) : ratio.high();
}

double low_of(const LogRatio& ratio) {
  const auto& pairs = ratio.pairs();
  return pairs ? std::max(ratio.low(), std::min(pairs->first, ratio.centre())) : ratio.low();
}

bool exceeds_hard_limit(const TimeEvidence& evidence, const Allowance& allowance) {
  return evidence.ratio.centre() + evidence.baseline_skew > allowance.hard_limit() + evidence.method_allowance;
}

FindingContext why_undecided(const LogRatio& ratio, const Allowance& allowance) {
  if (ratio.centre() <= allowance.threshold) return FindingContext::reaches_threshold;
  if (ratio.centre() <= allowance.regression) return FindingContext::below_floor;
  return low_of(ratio) > 0 ? FindingContext::not_significant : FindingContext::may_be_unchanged;
}

}  // namespace

void MultipleComparison::add(TimeEvidence evidence) {
  ++tests_;
  const auto allowance = thresholds_.allowance(*evidence.subject, measure_, evidence.before - evidence.baseline_skew);
  // A negligible planning time is not reported, unless it has grown past its threshold.
  const bool negligible = allowance.regression > std::numbers::ln2 && evidence.ratio.centre() < allowance.regression;
  if (measure_ < Measure::planning || !negligible) entries_.push_back({std::move(evidence), allowance});
}

void MultipleComparison::conclude(std::vector<TimeChange>& all) const {
  const auto slower = holm(entries_.size(), tests_, risk(), [&](std::size_t index, double tail) {
    return entries_[index].evidence.ratio.low(tail) > 0;
  });
  const auto faster = holm(entries_.size(), tests_, risk(), [&](std::size_t index, double tail) {
    return entries_[index].evidence.ratio.high(tail) < 0;
  });
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    all.push_back(judge(entries_[index], slower[index], faster[index]));
  }
}

double MultipleComparison::risk() const {
  return risks.at(static_cast<std::size_t>(measure_)) / static_cast<double>(fleet_.comparisons);
}

double MultipleComparison::drift_of(const Entry& entry) const {
  const auto found = fleet_.drift.find({entry.evidence.subject->id, measure_});
  // However large or noisy a fleet is, drift excuses at most twice the threshold.
  return found == fleet_.drift.end() ? 0 : std::min(found->second, 2 * entry.allowance.regression);
}

TimeChange MultipleComparison::judge(const Entry& entry, bool significantly_slower, bool significantly_faster) const {
  const auto& [evidence, allowance] = entry;
  const auto& ratio = evidence.ratio;
  const double centre = ratio.centre();
  const double low = low_of(ratio);
  const double high = high_of(ratio);
  const double least = std::max(allowance.regression, drift_of(entry)) + evidence.method_allowance;
  const double host = evidence.host_allowance;
  const double min_significant = centre - ratio.low(risk() / static_cast<double>(tests_));
  const double min_found = std::max({least, min_significant, host > 0 ? host + centre - low : 0});
  TimeChange change{.subject = evidence.subject,
                    .earlier = evidence.earlier,
                    .measure = measure_,
                    .before_ms = std::exp(evidence.before),
                    .ratio = std::exp(centre),
                    .interval = Interval{std::exp(low), std::exp(high)},
                    .detectable = std::exp(min_found + centre - ratio.low(missed_share))};
  const auto& pairs = ratio.pairs();
  const bool slower = (significantly_slower || (pairs && pairs->first > least)) && centre > least && low > host;
  // A faster case gets no extra rounds, and in few rounds even a large gain may not be significant after Holm's
  // correction. So a gain also counts if its whole interval is beyond the threshold.
  const bool faster = (significantly_faster || high < -least) && centre < -least && high < -host;
  const bool same = high < allowance.inconclusive && low <= allowance.regression;
  if (slower) {
    change.trend = Trend::slower;
  } else if ((faster || same) && !exceeds_hard_limit(evidence, allowance)) {
    change.trend = faster ? Trend::faster : Trend::same;
  } else {
    explain_inconclusive(change, entry, significantly_slower);
  }
  return change;
}

void MultipleComparison::explain_inconclusive(TimeChange& change, const Entry& entry, bool significantly_slower) const {
  const auto& [evidence, allowance] = entry;
  const auto& ratio = evidence.ratio;
  const double low = low_of(ratio);
  const double high = high_of(ratio);
  const double host = evidence.host_allowance;
  const double surely_above =
      ratio.low(interval_tail / static_cast<double>(fleet_.comparisons)) - evidence.method_allowance;
  if (exceeds_hard_limit(evidence, allowance) ||
      surely_above > std::max({allowance.inconclusive, host, drift_of(entry)})) {
    change.context = host > 0 && low <= host && low > 0 ? FindingContext::other_node : FindingContext::probably_slower;
    change.impact = VerdictImpact::blocking;
  } else if (measure_ == Measure::execution && high - evidence.method_allowance > allowance.uninformative()) {
    change.context = FindingContext::too_noisy;
    change.impact = VerdictImpact::blocking;
  } else {
    change.context = host > 0 && low > 0 ? FindingContext::other_node : why_undecided(ratio, allowance);
    const bool slower_alone =
        (significantly_slower && ratio.centre() > allowance.regression) || low > allowance.inconclusive;
    if (slower_alone && host == 0 && fleet_.comparisons > 1) change.context = FindingContext::fleet_drift;
    if (high < allowance.inconclusive) change.impact = VerdictImpact::none;
  }
}

}  // namespace gpuqual
