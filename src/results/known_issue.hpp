#pragma once

#include <string>
#include <vector>

#include "results/machine.hpp"
#include "results/results.hpp"
#include "util/version_range.hpp"

namespace gpuqual {

/// A fault of a vendor library that is on record.
struct KnownIssue {
  std::string origin;            ///< "issues.txt:12"
  std::vector<std::string> ids;  ///< Canonical, and sorted.
  std::string library;
  VersionRange versions;            ///< Where the fault has been seen.
  std::vector<VersionRange> free;   ///< The versions that are known not to have it.
  std::vector<std::string> checks;  ///< The symptom: the metrics that may miss their limits.
  std::string description;
  std::string source;
};

using KnownIssues = std::vector<KnownIssue>;

/// The first issue that lists the case, has every check that failed in its symptom, and is not recorded as absent from
/// the library that was `mapped`. Null if there is none, or if no check failed.
const KnownIssue* issue_shown(const KnownIssues& issues, const std::vector<Library>& mapped, const std::string& id,
                              const std::vector<Check>& checks);

/// Turns a failure that shows a known issue into the outcome `known`. No other outcome changes, but the reason says why
/// a listed case still fails, or that it has passed.
void apply_known_issues(const KnownIssues& issues, const std::vector<Library>& mapped, WorkerResult& result);

}  // namespace gpuqual
