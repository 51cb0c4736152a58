#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Returns the run with the most timed cases, and then with the most cases. `runs` must not be empty.
std::size_t fullest_run(const RunSet& run_set, const std::vector<std::size_t>& runs);

/// Returns the run by whose result the case is judged, or nothing if none of `runs` has the case.
///
/// The worst outcome comes first, then a time with enough rounds to be compared, and then the last of `runs`.
std::optional<std::size_t> source_run(const CaseAcrossRuns& one, const std::vector<std::size_t>& runs);

/// For each case of a run set, the run whose result a joined run gets.
using SourceRuns = std::vector<std::optional<std::size_t>>;

/// Joins runs that tested the same software into one that has each of their cases once. It has the machine and most
/// settings of `fullest_run`. It allows skips or is a survey only if all runs are so, and it counts as `--check-only`
/// if any of its results comes from such a run.
RunResult joined_run(const RunSet& run_set, const std::vector<std::size_t>& runs, const SourceRuns& sources);

}  // namespace gpuqual
