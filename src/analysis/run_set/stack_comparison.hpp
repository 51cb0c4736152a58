#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Compares all runs of an earlier stack with all runs of a later one, so that it does not matter how a user has split
/// the cases over runs. Unless both have a single run, each is joined into one run.
///
/// Returns the comparison in `RunSet::upgrades` if it is already there, and otherwise a new one that it adds to `made`.
const Upgrade& compare_stacks(const RunSet& run_set, const std::vector<std::size_t>& earlier,
                              const std::vector<std::size_t>& later, std::deque<Upgrade>& made);

}  // namespace gpuqual
