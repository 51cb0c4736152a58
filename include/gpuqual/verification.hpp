#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace gpuqual {

/// One measured error (`value`) and its tolerance (`limit`).
struct Check {
  std::string metric;
  double value = 0;
  double limit = 0;
  int execution = 0;  ///< The execution that was checked, counting from 1. The harness sets it.
};

/// Compares the magnitude of the error with the tolerance. A check fails if either is NaN or infinite.
inline bool passes(const Check& check) {
  return std::isfinite(check.value) && std::isfinite(check.limit) && std::abs(check.value) <= check.limit;
}

/// Named facts that are recorded but do not decide whether a case passes.
using Observations = std::map<std::string, std::string>;

struct Verification {
  std::vector<Check> checks;  ///< There must be at least one.
  Observations observations;
};

}  // namespace gpuqual
