#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// Describes the software of two runs: the versions that changed, the libraries that a chosen toolkit did not supply,
/// and, for `gpuqual ab`, what was the same on both sides.
std::vector<std::string> software_clauses(const RunPair& runs);

VerdictText verdict_text(const Comparison& comparison);

/// Returns notes on what the comparison could and could not detect, one sentence each.
std::vector<std::string> notes_on(const Comparison& comparison);

}  // namespace gpuqual
