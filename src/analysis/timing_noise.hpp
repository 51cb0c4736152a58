#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "analysis/run_result.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

// Whether the times of one run are steady enough for a later run to be compared with them.

/// The ids of the cases that would gain from another round.
std::set<std::string> unsteady_cases(const RunResult& run, const Thresholds& thresholds);

/// It points into its run.
struct TimingNoise {
  std::size_t timed = 0;
  /// The cases that a comparison with a like run would often leave inconclusive, the noisiest first.
  std::vector<const CaseResult*> noisy;
  /// Those of them that are so noisy that any one would cost such a comparison its verdict.
  std::vector<const CaseResult*> unusable;

  [[nodiscard]] bool tolerable() const { return unusable.empty() && !too_many(noisy.size(), timed); }
};

TimingNoise noise_of(const RunResult& run, const Thresholds& thresholds);

}  // namespace gpuqual
