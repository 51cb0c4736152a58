#pragma once

#include <cstdint>

#include "analysis/compare/run_pair.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// The rounds of a later run that were much slower than usual, which a trimmed mean would set aside.
struct SlowRounds {
  std::uint32_t count = 0;
  bool is_new = false;         ///< True if there are more than in the earlier run.
  bool is_regression = false;  ///< True if they recur, or one is far beyond anything that noise has been seen to do.
};

/// For the measure of `change`, which both runs have in at least two rounds.
SlowRounds slow_rounds_of(const CasePair& pair, const TimeChange& change, const Thresholds& thresholds);

}  // namespace gpuqual
