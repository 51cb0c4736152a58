#pragma once

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// Compares each run with earlier runs on the same GPU model, and fills in `upgrades` and each case's `changes`.
void trace_history(RunSet& run_set);

/// Does the same for a set of exactly two runs, with the given options.
void trace_upgrade(RunSet& run_set, const CompareOptions& options);

}  // namespace gpuqual
