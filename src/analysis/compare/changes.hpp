#pragma once

#include <vector>

#include "analysis/compare/finding.hpp"
#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

// The functions below find the changes that need no statistics, because the values repeat exactly or nearly so.

/// Adds findings for changes in the outcome, the errors and the undocumented behaviour of one case.
void add_outcome_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds findings for changes in the memory use of a case that passed in both runs.
void add_memory_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds findings for changes in memory that belongs to the worker process rather than to one case.
void add_process_memory_changes(const RunPair& runs, std::vector<Finding>& findings);

}  // namespace gpuqual
