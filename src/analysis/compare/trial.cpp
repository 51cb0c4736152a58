#include "analysis/compare/trial.hpp"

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
constexpr double missed_share = 0.2;
/// In thresholds. However large or restless a fleet is, it excuses no more.
constexpr double most_excused = 2;

}  // namespace

void Trial::add(const CaseSummary& subject, double before_log_ms, const Estimate& log_ratio) {
  ++tests_;
  const auto allowance = thresholds_.allowance(subject, measure_, before_log_ms);
  // Where there is no plan to speak of, there is nothing to report either.
  const bool trifling = allowance.regression > std::numbers::ln2 && log_ratio.mean < allowance.regression;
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

void Trial::conclude(std::vector<TimeChange>& all) {
  const auto slower = significantly_positive(estimates_, tests_, risk());
  auto opposites = estimates_;
  for (auto& one : opposites) one.mean = -one.mean;
  const auto faster = significantly_positive(opposites, tests_, risk());
  for (std::size_t index = 0; index < changes_.size(); ++index) {
    rule(changes_[index], estimates_[index], allowances_[index], slower[index] || faster[index]);
  }
  all.insert(all.end(), changes_.begin(), changes_.end());
}

double Trial::risk() const {
  return risks.at(static_cast<std::size_t>(measure_)) / static_cast<double>(company_.comparisons);
}

double Trial::drift_of(const CaseSummary& subject, const Allowance& allowance) const {
  const auto found = company_.drift.find({subject.id, measure_});
  return found == company_.drift.end() ? 0 : std::min(found->second, most_excused * allowance.regression);
}

void Trial::rule(TimeChange& change, const Estimate& log_ratio, const Allowance& allowance, bool significant) const {
  const bool other_host = different_nodes_ && depends_on_host(*change.subject, measure_);
  const double node = other_host ? node_allowance : 0;
  const double drift = drift_of(*change.subject, allowance);
  const double half_width = log_ratio.half_width();
  const double low = log_ratio.mean - half_width;
  const double high = log_ratio.mean + half_width;
  const double least = std::max({allowance.regression, drift, other_host ? node + half_width : 0});
  const double least_significant = log_ratio.margin(risk() / static_cast<double>(tests_));
  const double surely_above = log_ratio.mean - log_ratio.margin(0.025 / static_cast<double>(company_.comparisons));
  change.detectable = std::exp(std::max(least, least_significant) + log_ratio.margin(missed_share));
  if (significant && std::abs(log_ratio.mean) > least) {
    change.trend = log_ratio.mean > 0 ? Trend::slower : Trend::faster;
  } else if (high < allowance.doubt && low <= allowance.regression) {
    change.trend = Trend::same;
  } else if (surely_above > std::max({allowance.doubt, node, drift}) ||
             low > std::max(most_excused * allowance.doubt, node)) {
    change.doubt = "probably slower, but too noisy to be sure";
    change.weight = Weight::decisive;
  } else {
    change.doubt = other_host && low > 0 ? "the other node may explain it" : "the interval reaches the threshold";
    const bool slower_alone = (significant && log_ratio.mean > allowance.regression) || low > allowance.doubt;
    if (slower_alone && !other_host) change.doubt = excused_by_fleet;
    if (high < allowance.doubt) change.weight = Weight::none;
  }
}

}  // namespace gpuqual
