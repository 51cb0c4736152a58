#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// What a reader should know of a run besides its verdict, a sentence each.
std::vector<std::string> notes_on(const RunResult& run);

/// For each known issue, its cases that had `outcome`, as in "a, b, c and 4 more cases".
std::map<std::string, std::string> cases_by_known_issue(const CaseResults& cases, Outcome outcome);

}  // namespace gpuqual
