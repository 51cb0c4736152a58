#pragma once

#include <cstdint>

#include "analysis/compare/run_pair.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// The rounds of the later run that were much slower than usual. The trimmed mean alone would ignore them.
struct SlowRounds {
  std::uint32_t count = 0;
  bool is_new = false;  ///< True if there are more slow rounds than in the earlier run.
  bool is_regression = false;  ///< True if slow rounds recur, or one is far beyond any noise that has been observed.
};

/// Both runs must have the measure of `change` in at least two rounds.
SlowRounds slow_rounds_of(const CasePair& pair, const TimeChange& change, const Thresholds& thresholds);

}  // namespace gpuqual
