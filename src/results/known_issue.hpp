#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/machine.hpp"
#include "results/results.hpp"
#include "util/version_range.hpp"

namespace gpuqual {

/// A known bug in a vendor library.
struct KnownIssue {
  std::string origin;            ///< Where the issue is listed, such as "issues.txt:12".
  std::vector<std::string> ids;  ///< The canonical ids of the affected cases, sorted.
  std::string library;
  VersionRange versions;               ///< The versions in which the bug has been seen.
  std::vector<VersionRange> free;      ///< The versions that are known not to have the bug.
  std::vector<std::string> checks;     ///< The symptom: the metrics that may exceed their tolerances.
  std::optional<bool> writes_nothing;  ///< True if those checks fail because the library leaves the output untouched.
  std::string description;
  std::string source;
};

using KnownIssues = std::vector<KnownIssue>;

/// Finds the first issue that explains a failure: it lists the case and every failed check, and the loaded version of
/// the library is not listed as free of it. Returns null if there is none, or if no check failed.
const KnownIssue* find_known_issue(const KnownIssues& issues, const std::vector<Library>& mapped, const std::string& id,
                                   const std::vector<Check>& checks);

/// Changes the outcome to `known` if a known issue explains the failure. Other outcomes do not change, but for a listed
/// case the reason says why the issue does not explain its failure, or that the case passed.
void apply_known_issues(const KnownIssues& issues, const std::vector<Library>& mapped, WorkerResult& result);

}  // namespace gpuqual
