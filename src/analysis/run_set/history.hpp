#pragma once

#include <cstddef>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// The half-open range of run indices [first, end).
struct RunRange {
  std::size_t first = 0;
  std::size_t end = 0;
};

/// Returns the runs of each GPU model. A GPU under a `--memory` cap emulates a smaller one, so it is another model.
std::vector<RunRange> runs_by_model(const RunSet& run_set);

/// True if the runs have the same driver and vendor libraries.
bool same_versions(const RunResult& a, const RunResult& b);

/// True if the run `before` has a result to compare with that of the case in `after`. With `timed`, both need a time.
bool can_compare(const CaseAcrossRuns& one, std::size_t before, std::size_t after, bool timed);

/// Returns the options that compare a run in its own cases, by the criteria that `RunSet::options` gives for it.
CompareOptions options_for(const RunSet& run_set, const RunResult& later);

/// Compares two runs of the set with the later one's `options_for`.
Upgrade upgrade_between(const RunSet& run_set, std::size_t before, std::size_t after);

/// Returns the comparison of all runs of two stacks that `part` is a part of, or null if there is none.
const Upgrade* joined_upgrade_with(const RunSet& run_set, const Upgrade& part);

/// Compares each run with earlier runs on the same GPU model, and fills in `upgrades` and each case's `changes`.
void compare_history(RunSet& run_set);

/// Like `compare_history`, but for a set of exactly two runs and with the given options.
void compare_two_runs(RunSet& run_set, const CompareOptions& options);

/// An accept entry or a threshold may be meant for just one upgrade. This takes the complaints about those that match
/// nothing out of the upgrades, and lists in the set those of the report's own that no upgrade has a use for.
void gather_unused_criteria(RunSet& run_set);

}  // namespace gpuqual
