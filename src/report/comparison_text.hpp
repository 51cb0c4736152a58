#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// What changed in the software between two runs, what a toolkit did not supply, and, of runs that took turns, what was
/// not swapped.
std::vector<std::string> stack_clauses(const RunPair& runs);

VerdictText verdict_text(const Comparison& comparison);

/// What a comparison could and could not see, a sentence each.
std::vector<std::string> notes_on(const Comparison& comparison);

}  // namespace gpuqual
