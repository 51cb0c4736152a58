#include "analysis/precision.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/exit_status.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

/// With an interval of half the allowance, a like run is found the same 39 times in 40. With three quarters, it is
/// about 3 times in 4.
constexpr double steady_width = 0.5;
constexpr double unfit_width = 0.75;

/// The half-width that a comparison with an equally noisy run would have, as a share of the allowance.
double relative_width(const CaseSummary& one, Measure measure, const Thresholds& thresholds) {
  const auto& series = measure == Measure::execution ? one.execution : one.planning;
  if (series.empty()) return 0;
  const auto estimate = estimate_of(series);
  if (!estimate) return std::numeric_limits<double>::infinity();
  return difference(*estimate, *estimate).half_width() / thresholds.allowance(one, measure, estimate->mean).doubt;
}

double relative_width(const CaseSummary& one, const Thresholds& thresholds) {
  return std::max(relative_width(one, Measure::execution, thresholds),
                  relative_width(one, Measure::planning, thresholds));
}

}  // namespace

std::set<std::string> unsteady_cases(const RunSummary& run, const Thresholds& thresholds) {
  std::set<std::string> ids;
  for (const auto& one : run.cases) {
    if (relative_width(one, thresholds) > steady_width) ids.insert(one.id);
  }
  return ids;
}

Noise noise_of(const RunSummary& run, const Thresholds& thresholds) {
  Noise noise;
  double widest = 0;
  for (const auto& one : run.cases) {
    if (one.execution.empty()) continue;
    const double width = relative_width(one, thresholds);
    ++noise.timed;
    noise.noisy += width > unfit_width ? 1 : 0;
    if (width > widest) noise.noisiest = one.id;
    widest = std::max(widest, width);
  }
  return noise;
}

std::string fitness_as_baseline(const RunSummary& summary, int exit_status) {
  if (exit_status != exit_ok) return "Not fit to be a baseline: it did not pass.";
  const auto noise = noise_of(summary, Thresholds(summary.settings.thresholds));
  const auto timed = counted(noise.timed, "timed case");
  const bool on_gpu = std::ranges::any_of(summary.cases, [](const auto& one) { return one.on_gpu && one.checked(); });
  const std::string_view scope = on_gpu ? "" : " for the CPU alone";
  if (noise.timed == 0)
    return fmt::format("Fit to be a baseline{}, of results and not of speed: nothing was timed.", scope);
  if (noise.tolerable()) {
    return fmt::format("Fit to be a baseline{}: {} of {} steady enough to compare.", scope, noise.timed - noise.noisy,
                       timed);
  }
  if (summary.settings.last_round() == 1) return "Not fit to be a baseline: one round says nothing about noise.";
  return printable(
      fmt::format("Not fit to be a baseline: {} of {} too noisy to compare, most of all {}. Before "
                  "upgrading, run again on a quiet machine or with a higher --max-rounds.",
                  noise.noisy, timed, noise.noisiest));
}

}  // namespace gpuqual
