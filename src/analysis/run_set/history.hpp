#pragma once

#include "analysis/run_set/run_set.hpp"

// The upgrades of a survey and the steps of its cases. Both are what `compare` finds.
namespace gpuqual {

/// Between each run and those before it on the same model of GPU.
void trace_history(RunSet& run_set);

/// Between the survey's two runs.
void trace_upgrade(RunSet& run_set, const CompareOptions& options);

}  // namespace gpuqual
