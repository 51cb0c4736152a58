#pragma once

#include <vector>

#include "analysis/compare/finding.hpp"
#include "analysis/compare/run_pair.hpp"

namespace gpuqual {

// The changes that need no statistics, because their figures repeat exactly or nearly so.

/// Adds what changed in the outcome, the errors and the behaviour of one case.
void add_outcome_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds what changed in the memory of a case that passed in both runs.
void add_memory_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds the changes in the memory that belongs to the process and to no one case.
void add_process_memory_changes(const RunPair& runs, std::vector<Finding>& findings);

}  // namespace gpuqual
