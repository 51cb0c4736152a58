#include "analysis/compare/parts.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>

namespace gpuqual {
namespace {

using Subjects = std::set<std::tuple<std::string, FindingKind, Measure, MemoryKind>>;

/// Keeps the worst of the findings that differ only in their values, and none that is in `seen`.
void keep_worst(std::vector<Finding>& findings, Subjects& seen) {
  std::ranges::stable_sort(findings, comes_before);
  std::vector<Finding> kept;
  for (auto& one : findings) {
    if (seen.emplace(one.id, one.kind, one.measure, one.memory).second) kept.push_back(std::move(one));
  }
  findings = std::move(kept);
}

void add_findings(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  for (const auto& part : parts) {
    std::ranges::copy_if(part.comparison->findings, std::back_inserter(joined.findings),
                         [&](const Finding& one) { return is_regression(one.kind) || part.cases.contains(one.id); });
    std::ranges::copy(part.comparison->unjudged_memory, std::back_inserter(joined.unjudged_memory));
  }
  Subjects seen;
  keep_worst(joined.findings, seen);
  keep_worst(joined.unjudged_memory, seen);
}

void add_times(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  const auto slowdown = [](const TimeChange& one) { return one.trend == Trend::slower ? one.ratio : std::nullopt; };
  std::map<std::pair<Measure, std::string_view>, const TimeChange*> chosen;
  for (const auto& part : parts) {
    for (const auto& one : part.comparison->times) {
      if (!slowdown(one) && !part.cases.contains(one.subject->id)) continue;
      auto& kept = chosen[{one.measure, one.subject->id}];
      if (kept == nullptr || slowdown(one) > slowdown(*kept)) kept = &one;
    }
  }
  for (const auto& [key, one] : chosen) joined.times.push_back(*one);
}

/// The job with the most cases is the one that reports show.
void add_jobs(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  auto& jobs = joined.other_jobs;
  for (const auto& part : parts) {
    if (const auto& job = part.comparison->job) jobs.push_back(*job);
  }
  if (jobs.empty()) return;
  std::ranges::stable_sort(jobs, {}, [](const JobChange& job) { return job.parts.size(); });
  joined.job = std::move(jobs.back());
  jobs.pop_back();
}

/// An accept entry or a threshold is unused only if no part has a use for it.
void add_unused_criteria(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  joined.unused_acceptances = parts.front().comparison->unused_acceptances;
  joined.unmatched_thresholds = parts.front().comparison->unmatched_thresholds;
  for (const auto& part : parts) {
    std::erase_if(joined.unused_acceptances, [&](const UnusedAcceptance& entry) {
      const auto& unused = part.comparison->unused_acceptances;
      const auto found = std::ranges::find(unused, entry.origin, &UnusedAcceptance::origin);
      return found == unused.end() || found->exceeding != entry.exceeding;
    });
    std::erase_if(joined.unmatched_thresholds, [&](const std::string& text) {
      return std::ranges::count(part.comparison->unmatched_thresholds, text) == 0;
    });
  }
}

}  // namespace

void add_parts(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  add_findings(joined, parts);
  add_times(joined, parts);
  add_jobs(joined, parts);
  add_unused_criteria(joined, parts);
}

}  // namespace gpuqual
