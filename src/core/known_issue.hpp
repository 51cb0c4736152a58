#pragma once

#include <string>
#include <vector>

#include "core/machine.hpp"
#include "core/results.hpp"
#include "core/version_range.hpp"

namespace gpuqual {

/// A fault of a vendor library that is on record.
struct KnownIssue {
  std::string origin;            ///< "issues.txt:12"
  std::vector<std::string> ids;  ///< Canonical, and sorted.
  std::string library;
  VersionRange versions;
  std::vector<std::string> checks;  ///< The symptom: the metrics that may miss their limits.
  std::string description;
  std::string source;
};

using KnownIssues = std::vector<KnownIssue>;

/// Makes `known` of a failure that one issue accounts for wholly, with the libraries that its process had `mapped`.
/// No other outcome changes, but the reason says why a listed failure stands, or that a listed case has passed.
void apply_known_issues(const KnownIssues& issues, const std::vector<Library>& mapped, WorkerResult& result);

}  // namespace gpuqual
