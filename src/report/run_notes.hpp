#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// Returns notes on what a reader should know about a run besides its verdict, one sentence each.
std::vector<std::string> notes_on(const RunResult& run);

/// Maps each known issue to a list of its cases that had `outcome`, such as "a, b, c and 4 more cases".
std::map<std::string, std::string> cases_by_known_issue(const CaseResults& cases, Outcome outcome);

}  // namespace gpuqual
