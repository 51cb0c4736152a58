#include "results/known_issue.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace gpuqual {
namespace {

/// The versions of the library that the case may have called. There can be two, if another library loaded its own copy.
std::vector<std::string> versions_of(const std::string& name, const std::vector<Library>& mapped) {
  const auto* chosen = find_library(mapped, name);
  if (chosen != nullptr && chosen->from_toolkit) return {chosen->version};
  std::vector<std::string> versions;
  for (const auto& library : mapped) {
    if (library.name == name) versions.push_back(library.version);
  }
  return versions;
}

bool is_free_of(const KnownIssue& issue, const std::vector<std::string>& versions) {
  return std::ranges::any_of(issue.free, [&](const VersionRange& range) {
    return std::ranges::any_of(versions, [&](const auto& version) { return range.holds(version); });
  });
}

bool shows_symptom(const KnownIssue& issue, const std::vector<Check>& checks) {
  const auto excused = [&](const Check& one) {
    return passes(one) || std::ranges::count(issue.checks, one.metric) > 0;
  };
  return !std::ranges::all_of(checks, passes) && std::ranges::all_of(checks, excused);
}

std::string versions_text(const std::vector<std::string>& versions) {
  const auto text = fmt::format("{}", fmt::join(versions, " and "));
  return text.empty() ? "of unknown version" : text;
}

std::string issue_text(const KnownIssue& issue, const std::vector<std::string>& versions) {
  return fmt::format("{} {}: {} (source: {}; listed at {})", issue.library, versions_text(versions), issue.description,
                     issue.source, issue.origin);
}

std::string why_not_excused(const KnownIssue& issue, const std::vector<std::string>& versions,
                            const WorkerResult& result) {
  if (!shows_symptom(issue, result.checks)) {
    return fmt::format("; not the known issue at {}, where only {} may fail", issue.origin,
                       fmt::join(issue.checks, ", "));
  }
  return fmt::format("; the known issue at {} has this symptom, but {} {} is recorded as free of it", issue.origin,
                     issue.library, versions_text(versions));
}

}  // namespace

const KnownIssue* find_known_issue(const KnownIssues& issues, const std::vector<Library>& mapped, const std::string& id,
                                   const std::vector<Check>& checks) {
  const auto found = std::ranges::find_if(issues, [&](const KnownIssue& issue) {
    return std::ranges::binary_search(issue.ids, id) && shows_symptom(issue, checks) &&
           !is_free_of(issue, versions_of(issue.library, mapped));
  });
  return found == issues.end() ? nullptr : &*found;
}

void apply_known_issues(const KnownIssues& issues, const std::vector<Library>& mapped, WorkerResult& result) {
  auto& status = result.status;
  const bool failed = status.outcome == Outcome::failed;
  if (const auto* issue = failed ? find_known_issue(issues, mapped, result.id, result.checks) : nullptr) {
    result.known_issue = issue_text(*issue, versions_of(issue->library, mapped));
    status.outcome = Outcome::known;
    status.reason += "; a known issue of " + result.known_issue;
    return;
  }
  for (const auto& issue : issues) {
    if (!std::ranges::binary_search(issue.ids, result.id)) continue;
    const auto versions = versions_of(issue.library, mapped);
    if (failed) status.reason += why_not_excused(issue, versions, result);
    if (status.passed() && !is_free_of(issue, versions)) {
      result.known_issue = issue_text(issue, versions);
      status.reason = "fixed, though listed as a known issue of " + result.known_issue;
      return;
    }
  }
}

}  // namespace gpuqual
