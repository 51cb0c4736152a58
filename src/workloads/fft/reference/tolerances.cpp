#include "workloads/fft/reference/tolerances.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "results/results.hpp"

namespace gpuqual::fft {

ErrorTolerances error_tolerances(const Transform& transform, bool reference_is_wider) {
  // The rounding errors of log2(N) passes are independent, so they add as squares. So do those of the reference.
  const double passes = std::log2(2 * static_cast<double>(transform.size()));
  const double l2 =
      3 * epsilon_of(transform.precision) * std::sqrt(passes) * (reference_is_wider ? 1 : std::numbers::sqrt2);
  // The largest of n normal errors is about sqrt(2 ln n) standard deviations; the 4 is a margin for small n.
  const auto scalars = static_cast<double>(transform.output().scalars());
  return {.l2 = l2, .max = l2 * std::sqrt(2 * std::log(scalars) + 4)};
}

Verification check_tolerances(const ErrorTolerances& tolerances, const ErrorNorms& error, const Transform& transform,
                              const std::string& reference, const std::function<std::string()>& diagnose) {
  Verification result{.checks = {{.metric = "l2", .value = error.l2, .limit = tolerances.l2},
                                 {.metric = "max", .value = error.max, .limit = tolerances.max}},
                      .observations = {{"reference", reference}}};
  if (std::ranges::all_of(result.checks, passes)) return result;
  result.observations["worst_element"] = std::to_string(error.worst_index / transform.output_components());
  result.observations[diagnosis_key] = diagnose();
  return result;
}

}  // namespace gpuqual::fft
