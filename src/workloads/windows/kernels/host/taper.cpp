#include "workloads/windows/kernels/host/taper.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gpuqual::windows {
namespace {

/// `inward` runs from 0 at either end of the axis to 1 at its middle.
double weight(const Problem& problem, double inward) {
  const double slope = problem.taper == Taper::tukey ? problem.tukey_share : 1;
  if (inward >= slope) return 1;
  const double floor = problem.taper == Taper::hamming ? 0.08 : 0;
  const double sine = std::sin(std::numbers::pi / 2 * inward / slope);
  return floor + (1 - floor) * sine * sine;
}

}  // namespace

std::vector<double> taper_table(const Problem& problem) {
  std::vector<double> table;
  if (problem.taper == Taper::none) return table;
  for (const auto length : {problem.window.rows, problem.window.columns}) {
    const auto last = length - 1;
    for (int index = 0; index <= last; ++index) {
      table.push_back(last == 0 ? 1 : weight(problem, 2.0 * std::min(index, last - index) / last));
    }
  }
  return table;
}

}  // namespace gpuqual::windows
