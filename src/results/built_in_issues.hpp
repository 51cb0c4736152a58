#pragma once

#include "results/known_issue_file.hpp"

namespace gpuqual {

/// issues.txt, compiled in.
IssueText built_in_issues();

}  // namespace gpuqual
