#pragma once

#include <cstddef>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Returns the run with the most timed cases, and then with the most cases. `runs` must not be empty.
std::size_t fullest_run(const RunSet& run_set, const std::vector<std::size_t>& runs);

/// Joins runs that tested the same software into one that has each of their cases once.
///
/// A case gets its worst outcome. Among equal outcomes it gets the latest that has enough timing rounds to be compared,
/// or else the latest. The machine and most settings are those of `fullest_run`.
RunResult joined_run(const RunSet& run_set, const std::vector<std::size_t>& runs);

}  // namespace gpuqual
