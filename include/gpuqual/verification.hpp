#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace gpuqual {

/// One measured error and the most that is allowed.
struct Check {
  std::string metric;
  double value = 0;
  double limit = 0;
  int execution = 0;  ///< Which execution of the plan it judged, from 1. The harness sets it.
};

/// A signed error is judged by its size. NaN never passes, and neither does anything under a limit that is not finite.
inline bool passes(const Check& check) {
  return std::isfinite(check.value) && std::isfinite(check.limit) && std::abs(check.value) <= check.limit;
}

/// Facts that are recorded and not judged, by name.
using Observations = std::map<std::string, std::string>;

struct Verification {
  std::vector<Check> checks;  ///< At least one.
  Observations observations;
};

}  // namespace gpuqual
