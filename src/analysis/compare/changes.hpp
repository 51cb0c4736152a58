#pragma once

#include "analysis/compare/finding.hpp"
#include "analysis/compare/sides.hpp"

namespace gpuqual {

/// Adds what changed in the outcome, memory and error of one case. These repeat exactly, so they need no statistics.
void add_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds a change in what the libraries allocate once, which belongs to no one case.
void add_process_memory(const Sides& sides, std::vector<Finding>& findings);

/// Whether a peak or leak has to grow by far more than usual to be seen.
bool memory_was_sampled(const CasePair& pair);

}  // namespace gpuqual
