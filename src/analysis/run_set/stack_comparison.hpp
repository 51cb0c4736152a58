#pragma once

#include <cstddef>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Compares all runs of an earlier stack with all runs of a later one. The answer must not depend on how a user has
/// split the cases over runs, so each side is joined into one run, which is added to `RunSet::joined`.
///
/// A joined run has one result for each case, and cannot tell what a worker process held or planned first. So the
/// comparison also has every regression that single runs of the two stacks show.
Upgrade compare_stacks(RunSet& run_set, const std::vector<std::size_t>& earlier, const std::vector<std::size_t>& later);

}  // namespace gpuqual
