#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/known_issue.hpp"
#include "suite/selection.hpp"

namespace gpuqual {

/// In the format that fixtures/known_issues/issues.txt explains.
struct IssueText {
  std::string_view name;
  std::string_view text;
};

/// The entries of `built_in` and then of `files`. Throws UsageError, with the file and line, for one that is malformed
/// or that lists a case which does not call its library. With an empty `describe`, the ids are taken to be
/// canonical already, as those of the built-in list are.
KnownIssues read_known_issues(const IssueText& built_in, const std::vector<std::string>& files,
                              const Describe& describe);

/// issues.txt, compiled in.
IssueText built_in_issues();

}  // namespace gpuqual
