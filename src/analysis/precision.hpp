#pragma once

#include <set>
#include <string>

#include "analysis/thresholds.hpp"

// Whether the times of one run are steady enough for a later run to be held against them.
namespace gpuqual {

/// The ids of the cases that would gain from another round.
std::set<std::string> unsteady_cases(const RunSummary& run, const Thresholds& thresholds);

struct Noise {
  std::size_t timed = 0;
  std::size_t noisy = 0;  ///< Cases that a like run would often leave inconclusive.
  std::string noisiest;

  [[nodiscard]] bool tolerable() const { return !too_many(noisy, timed); }
};

Noise noise_of(const RunSummary& run, const Thresholds& thresholds);

/// A sentence. `exit_status` is that of the run's own verdict.
std::string fitness_as_baseline(const RunSummary& summary, int exit_status);

}  // namespace gpuqual
