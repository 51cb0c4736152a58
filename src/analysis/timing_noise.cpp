#include "analysis/timing_noise.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/statistics.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

/// Limits on `Steadiness::width`. At just under half the allowance, an unchanged case is found unchanged 99% of the
/// time. At three quarters, it is found unchanged about 75% of the time.
constexpr double steady_width = 0.45;
constexpr double unfit_width = 0.75;

/// Predicts the result of comparing a case with an equally noisy run.
struct Steadiness {
  double width = 0;  ///< The half-width of the confidence interval, as a fraction of the allowance.
  bool unusable = false;
};

Steadiness steadiness_of(const CaseResult& one, Measure measure, const Thresholds& thresholds) {
  const auto values = one.log_times(measure);
  if (values.empty()) return {};
  const auto estimate = estimate_of(values);
  if (!estimate) return {.width = std::numeric_limits<double>::infinity()};
  const auto allowance = thresholds.allowance(one, measure, estimate->mean);
  const LogRatio ratio(values, *estimate);
  const double skew = estimate->mean - median(values).value_or(0);
  const bool uninformative = measure == Measure::execution && ratio.high() > allowance.uninformative();
  return {.width = (ratio.high() - ratio.low()) / 2 / allowance.inconclusive,
          .unusable = uninformative || skew > allowance.hard_limit()};
}

/// Lets most cases skip the statistics: rounds within 20% of each other cannot be skewed by twice the threshold.
bool may_be_skewed(const CaseResult& one, Measure measure) {
  const auto [least, most] = one.range_of(measure);
  return most - least > 0.18;
}

Steadiness steadiness_of(const CaseResult& one, const Thresholds& thresholds) {
  const auto execution = steadiness_of(one, Measure::execution, thresholds);
  const auto planning = steadiness_of(one, Measure::planning, thresholds);
  Steadiness worst{.width = std::max(execution.width, planning.width),
                   .unusable = execution.unusable || planning.unusable};
  // For these two measures, a wide interval prevents a verdict only if outlying rounds have raised the estimate.
  for (const auto measure : {Measure::mean_execution, Measure::call}) {
    if (may_be_skewed(one, measure) && steadiness_of(one, measure, thresholds).unusable)
      worst = {std::max(worst.width, 1.0), true};
  }
  return worst;
}

}  // namespace

std::set<std::string> unsteady_cases(const RunResult& run, const Thresholds& thresholds) {
  std::set<std::string> ids;
  for (const auto& one : run.cases) {
    if (steadiness_of(one, thresholds).width > steady_width) ids.insert(one.id);
  }
  return ids;
}

TimingNoise noise_of(const RunResult& run, const Thresholds& thresholds) {
  TimingNoise noise;
  std::vector<std::pair<Steadiness, const CaseResult*>> noisy;
  for (const auto& one : run.cases) {
    if (one.rounds.empty()) continue;
    ++noise.timed;
    const auto steadiness = steadiness_of(one, thresholds);
    if (steadiness.width > unfit_width || steadiness.unusable) noisy.emplace_back(steadiness, &one);
  }
  std::ranges::stable_sort(noisy, std::greater(), [](const auto& entry) { return entry.first.width; });
  for (const auto& [steadiness, one] : noisy) {
    noise.noisy.push_back(one);
    if (steadiness.unusable) noise.unusable.push_back(one);
  }
  return noise;
}

}  // namespace gpuqual
