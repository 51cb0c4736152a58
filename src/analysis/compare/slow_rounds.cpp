#include "analysis/compare/slow_rounds.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "util/median.hpp"

namespace gpuqual {
namespace {

// A round counts as slow from the factor `slow`, and a single round is a regression from `extreme`. On idle nodes,
// rounds have been seen to vary by 10% on the GPU, and by a factor of 6 on the host.
struct Factors {
  double slow;
  double extreme;
};
constexpr Factors gpu_factors{1.5, 10};
constexpr Factors host_factors{10, 100};

/// A round counts as slow only if it loses at least this much time.
constexpr double least_loss_ms = 0.05;

std::uint32_t count_beyond(const std::vector<double>& log_times, double limit_ms) {
  const double limit = std::log(limit_ms);
  return static_cast<std::uint32_t>(std::ranges::count_if(log_times, [&](double value) { return value > limit; }));
}

}  // namespace

SlowRounds slow_rounds_of(const CasePair& pair, const TimeChange& change, const Thresholds& thresholds) {
  const auto measure = change.measure;
  // Fast path: most cases have no round that is even a third slower than the fastest of either run.
  const auto [fastest, slowest] = pair.after->range_of(measure);
  if (slowest - std::min(fastest, pair.before->range_of(measure).first) < 0.3) return {};

  const auto factors = depends_on_host(*pair.after, measure) ? host_factors : gpu_factors;
  const auto count = [&](const std::vector<double>& log_times, double usual, double factor) {
    const double usual_ms = std::exp(usual);
    const double inexcusable = std::exp(thresholds.allowance(*pair.after, measure, usual).inexcusable());
    return count_beyond(log_times, std::max(usual_ms * std::max(factor, inexcusable), usual_ms + least_loss_ms));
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

}  // namespace gpuqual
