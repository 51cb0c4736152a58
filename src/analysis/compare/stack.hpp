#pragma once

#include <string>
#include <vector>

#include "analysis/compare/sides.hpp"

namespace gpuqual {

/// For the verdict: what changed in the stack, what a toolkit did not supply, and, of runs that took turns, what was
/// not swapped.
std::vector<std::string> stack_clauses(const Sides& sides);

/// Whether it was given a toolkit, and no library under test came from that.
bool toolkit_went_unused(const RunSummary& run);

}  // namespace gpuqual
