#include "analysis/timing_noise.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "analysis/statistics.hpp"
#include "core/median.hpp"

namespace gpuqual {
namespace {

/// With an interval of just under half the allowance, a like run is found the same 99 times in 100. With three
/// quarters, it is about 3 times in 4.
constexpr double steady_width = 0.45;
constexpr double unfit_width = 0.75;

/// What a comparison of a case with an equally noisy run would give.
struct Steadiness {
  double width = 0;  ///< The half-width of its interval, as a share of the allowance.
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
  const bool uninformative = !depends_on_host(one, measure) && ratio.high() > allowance.uninformative();
  return {.width = (ratio.high() - ratio.low()) / 2 / allowance.doubt,
          .unusable = uninformative || skew > allowance.inexcusable()};
}

Steadiness steadiness_of(const CaseResult& one, const Thresholds& thresholds) {
  const auto execution = steadiness_of(one, Measure::execution, thresholds);
  const auto planning = steadiness_of(one, Measure::planning, thresholds);
  return {.width = std::max(execution.width, planning.width), .unusable = execution.unusable || planning.unusable};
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
