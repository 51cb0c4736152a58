#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "analysis/run_result.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

// Decides whether the times of a run are steady enough for it to serve as a baseline.

/// Returns the ids of the cases that are noisy enough to need another timing round.
std::set<std::string> unsteady_cases(const RunResult& run, const Thresholds& thresholds);

/// The noisy cases of a run. It points into that run.
struct TimingNoise {
  std::size_t timed = 0;
  /// The cases that would often be inconclusive against an equally noisy run, noisiest first.
  std::vector<const CaseResult*> noisy;
  /// The subset of `noisy` in which a single case would leave such a comparison without a verdict.
  std::vector<const CaseResult*> unusable;

  [[nodiscard]] bool tolerable() const { return unusable.empty() && !too_many(noisy.size(), timed); }
};

TimingNoise noise_of(const RunResult& run, const Thresholds& thresholds);

}  // namespace gpuqual
