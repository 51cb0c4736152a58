#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/compare/acceptance.hpp"
#include "analysis/compare/controls.hpp"
#include "analysis/compare/coverage.hpp"
#include "analysis/compare/finding.hpp"
#include "analysis/compare/multiple_comparison.hpp"
#include "analysis/compare/run_pair.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"
#include "analysis/timing_noise.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

/// What to make of the differences between two runs.
struct CompareOptions {
  Thresholds thresholds;
  std::vector<Acceptance> acceptances;
  bool narrowed = false;     ///< True if only the cases of the later run were asked for, so no other has vanished.
  bool checks_only = false;  ///< True if no times were asked for, so none is missing.
  bool allow_skips = false;
  std::size_t asked = 0;    ///< How many cases were asked for, if that may be more than the runs have.
  bool by_version = false;  ///< True if the runs were put in order by their versions, so either may have started first.
  FleetCorrection fleet;
};

/// The smallest slow-down that a comparison could find in one kind of work, as a ratio.
struct Sensitivity {
  Measure measure = Measure::execution;
  bool on_host = false;
  double median = 0;
  double worst = 0;
};

/// Two runs compared. It points into them.
struct Comparison {
  RunPair runs;
  Verdict verdict;
  std::vector<Finding> findings;  ///< Worst first, and the accepted ones last.
  std::vector<TimeChange> times;
  std::map<Trend, std::size_t> trends;  ///< How many executions had each trend, of those that both runs timed.
  Controls controls;
  std::vector<Sensitivity> sensitivities;
  std::size_t asked = 0;
  std::size_t compared = 0;   ///< The cases that were checked in both runs.
  std::size_t hashed = 0;     ///< Those of them whose output both runs hashed.
  std::size_t identical = 0;  ///< Those whose hashes agree.
  std::vector<Figure> not_compared;
  TimingNoise noise_before;
  TimingNoise noise_after;
  bool maybe_swapped = false;                ///< True if the later run was started first.
  std::vector<std::string> idle_thresholds;  ///< The `--threshold` flags that match no case.
  std::vector<IdleAcceptance> idle_acceptances;

  /// Whether wide intervals alone leave it without a verdict: nothing is missing, and nothing is probably slower.
  [[nodiscard]] bool merely_noisy() const;
};

Comparison compare(const RunResult& before, const RunResult& after, const CompareOptions& options);

/// The ids of the cases that deserve another round before there is a verdict: those that are inconclusive, and, until
/// they have had three rounds more than the others, those that look slower.
std::set<std::string> suspects(const RunResult& before, const RunResult& after, const CompareOptions& options);

}  // namespace gpuqual
