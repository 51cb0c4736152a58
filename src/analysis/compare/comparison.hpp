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
#include "analysis/job/job_change.hpp"
#include "analysis/thresholds.hpp"
#include "analysis/timing_noise.hpp"
#include "analysis/verdict.hpp"

namespace gpuqual {

struct CompareOptions {
  Thresholds thresholds;
  std::vector<Acceptance> acceptances;
  bool narrowed = false;     ///< True if only the later run's cases were requested, so no case counts as vanished.
  bool checks_only = false;  ///< True if timing was not requested, so no time counts as missing.
  bool allow_skips = false;
  std::size_t asked = 0;    ///< The number of cases requested, if that may exceed the number in the runs.
  bool by_version = false;  ///< True if the runs are ordered by version, so either may have started first.
  FleetCorrection fleet;
};

/// The smallest detectable slowdown for one kind of work, as a ratio, in the median case and in the worst case.
struct Sensitivity {
  Measure measure = Measure::execution;
  bool on_host = false;
  double median = 0;
  double worst = 0;
};

/// The result of comparing two runs. It points into both, so they must outlive it.
struct Comparison {
  RunPair runs;
  Verdict verdict;
  std::vector<Finding> findings;  ///< Sorted worst first, with accepted findings last.
  std::vector<TimeChange> times;
  std::map<Trend, std::size_t> trends;  ///< Counts the cases that both runs timed, by the trend of their execution.
  Controls controls;
  std::optional<JobChange> job;       ///< Empty if no run has counts of calls, or either is a survey.
  std::vector<JobChange> other_jobs;  ///< For joined runs, the job of each other part. Only the verdict uses them.
  std::vector<Sensitivity> sensitivities;
  std::size_t asked = 0;
  std::size_t compared = 0;   ///< The number of cases that were checked in both runs.
  std::size_t hashed = 0;     ///< The number of compared cases whose output was hashed in both runs.
  std::size_t identical = 0;  ///< The number of hashed cases whose two hashes are equal.
  std::vector<RecordedValue> not_compared;
  std::vector<Finding> unjudged_memory;  ///< Growth of the process that the code of other cases may explain.
  TimingNoise noise_before;
  TimingNoise noise_after;
  bool maybe_swapped = false;                     ///< True if the later run was started first.
  std::vector<std::string> unmatched_thresholds;  ///< The `--threshold` flags that match no case.
  std::vector<UnusedAcceptance> unused_acceptances;

  /// True if wide confidence intervals are the only reason that there is no verdict.
  [[nodiscard]] bool only_noisy() const;
};

Comparison compare(const RunResult& before, const RunResult& after, const CompareOptions& options);

struct ComparisonPart;

/// Compares two joined runs. The findings are those of `parts`, which must not be empty, so each was judged by the
/// criteria of its own runs. What depends on the share of all cases, such as how many may be unclear, is judged anew.
Comparison compare_joined(const RunResult& before, const RunResult& after, const CompareOptions& options,
                          const std::vector<ComparisonPart>& parts);

/// Returns the ids of the cases that need another timing round: every inconclusive case, and every case that looks
/// slower until it has had three extra rounds.
std::set<std::string> cases_to_measure_again(const RunResult& before, const RunResult& after,
                                             const CompareOptions& options);

/// Derives the verdict from the findings and times of a comparison, and from the reasons that `coverage_of` returned.
Verdict judge_comparison(const Comparison& comparison, const Verdict& coverage, bool allow_skips);

}  // namespace gpuqual
