#pragma once

#include "analysis/run_set/run_set.hpp"

// The upgrades of a survey and the steps of its cases. Both are what `compare` finds.
namespace gpuqual {

/// Between each run and those before it on the same model of card.
void trace_history(Survey& survey);

/// Between the survey's two runs.
void trace_upgrade(Survey& survey, const CompareOptions& options);

}  // namespace gpuqual
