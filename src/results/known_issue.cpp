#include "results/known_issue.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>

#include "results/failure_kind.hpp"
#include "suite/id_pattern.hpp"

namespace gpuqual {
namespace {

// These start the remarks that are added to a reason.
constexpr std::string_view excused_remark = "; a known issue of ";
constexpr std::string_view other_symptom_remark = "; not the known issue at ";
constexpr std::string_view free_version_remark = "; the known issue at ";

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

bool has_whole_words(std::string_view text, std::string_view words) {
  for (auto at = text.find(words); at != std::string_view::npos; at = text.find(words, at + 1)) {
    const auto end = at + words.size();
    if ((at == 0 || !is_name_character(text[at - 1])) && (end == text.size() || !is_name_character(text[end])))
      return true;
  }
  return false;
}

bool lists_error(const KnownIssue& issue, const Status& status) {
  std::string_view message = status.reason;
  // A case that went wrong in two ways shows more than this issue.
  if (status.cause != Cause::call || message.find(alone_remark) != std::string_view::npos) return false;
  // A stored result is judged again when it is read, and the remarks are not the call's own words.
  for (const auto remark : {excused_remark, other_symptom_remark, free_version_remark})
    message = message.substr(0, message.find(remark));
  return std::ranges::any_of(issue.errors, [&](const std::string& error) { return has_whole_words(message, error); });
}

bool shows_symptom(const KnownIssue& issue, const WorkerResult& result) {
  const auto excused = [&](const Check& one) {
    return passes(one) || std::ranges::count(issue.checks, one.metric) > 0;
  };
  if (!std::ranges::all_of(result.checks, excused)) return false;
  return result.status.had_error() ? lists_error(issue, result.status) : !std::ranges::all_of(result.checks, passes);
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
  if (shows_symptom(issue, result)) {
    return fmt::format("{}{} has this symptom, but {} {} is recorded as free of it", free_version_remark, issue.origin,
                       issue.library, versions_text(versions));
  }
  // A pattern covers many cases that fail for other reasons, and no entry is expected to explain a crash.
  if (!std::ranges::binary_search(issue.ids, result.id) || (result.status.had_error() && issue.errors.empty()))
    return "";
  auto allowed = issue.checks;
  if (!issue.errors.empty()) allowed.push_back(fmt::format("a call with {}", fmt::join(issue.errors, " or ")));
  return fmt::format("{}{}, where only {} may fail", other_symptom_remark, issue.origin, fmt::join(allowed, ", "));
}

}  // namespace

bool KnownIssue::covers(const Description& one) const {
  if (std::ranges::binary_search(ids, one.id)) return true;
  return std::ranges::count(one.libraries, library) > 0 && matches_any_glob(patterns, one.id) &&
         std::ranges::all_of(conditions, [&](const TraitCondition& condition) { return condition.holds(one.traits); });
}

const KnownIssue* find_known_issue(const KnownIssues& issues, const std::vector<Library>& mapped,
                                   const Description& description, const WorkerResult& result) {
  if (!result.status.went_wrong()) return nullptr;
  const auto found = std::ranges::find_if(issues, [&](const KnownIssue& issue) {
    return issue.covers(description) && shows_symptom(issue, result) &&
           !is_free_of(issue, versions_of(issue.library, mapped));
  });
  return found == issues.end() ? nullptr : &*found;
}

void apply_known_issues(const KnownIssues& issues, const std::vector<Library>& mapped, const Description& description,
                        WorkerResult& result) {
  auto& status = result.status;
  if (const auto* issue = find_known_issue(issues, mapped, description, result)) {
    result.known_issue = issue_text(*issue, versions_of(issue->library, mapped));
    status.outcome = Outcome::known;
    status.reason.append(excused_remark).append(result.known_issue);
    return;
  }
  for (const auto& issue : issues) {
    if (status.bad() && issue.covers(description))
      status.reason += why_not_excused(issue, versions_of(issue.library, mapped), result);
    if (!status.passed() || !std::ranges::binary_search(issue.ids, description.id)) continue;
    const auto versions = versions_of(issue.library, mapped);
    // A version from before the fault was first seen has not fixed it.
    const VersionRange since_first_seen{.first = issue.versions.first};
    const auto could_fix = [&](const std::string& version) { return since_first_seen.holds(version); };
    if (std::ranges::any_of(versions, could_fix) && !is_free_of(issue, versions)) {
      result.known_issue = issue_text(issue, versions);
      status.reason = "fixed, though listed as a known issue of " + result.known_issue;
      return;
    }
  }
}

}  // namespace gpuqual
