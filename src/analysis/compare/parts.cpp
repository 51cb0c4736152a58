#include "analysis/compare/parts.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>

#include "analysis/ranges.hpp"

namespace gpuqual {
namespace {

using Subjects = std::set<std::tuple<std::string, FindingKind, Measure, MemoryKind>>;

/// Keeps one finding about each subject that is not yet in `seen`, the worst, and adds the subject to `seen`.
void keep_worst(std::vector<Finding>& findings, Subjects& seen) {
  std::ranges::stable_sort(findings, is_worse);
  std::vector<Finding> kept;
  for (auto& one : findings) {
    if (seen.emplace(one.id, one.kind, one.measure, one.memory).second) kept.push_back(std::move(one));
  }
  std::ranges::stable_sort(kept, comes_before);
  findings = std::move(kept);
}

using CallCounts = std::set<std::pair<std::string_view, std::uint64_t>>;

CallCounts call_counts_of(const Comparison& comparison) {
  CallCounts counts;
  if (!comparison.job) return counts;
  for (const auto& one : comparison.job->parts) counts.emplace(one.pair.either().id, one.calls);
  return counts;
}

/// Returns the comparisons whose job is a proper subset of another one's, as with a repeat of one case. A case's share
/// of such a job's time would be too large.
std::set<const Comparison*> with_incomplete_jobs(const std::vector<ComparisonPart>& parts) {
  const auto counts = map_to_vector(parts, [](const ComparisonPart& part) { return call_counts_of(*part.comparison); });
  std::set<const Comparison*> incomplete;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const auto has_more = [&](const CallCounts& other) {
      return other.size() > counts[index].size() && std::ranges::includes(other, counts[index]);
    };
    if (std::ranges::any_of(counts, has_more)) incomplete.insert(parts[index].comparison);
  }
  return incomplete;
}

void add_findings(Comparison& joined, const std::vector<ComparisonPart>& parts,
                  const std::set<const Comparison*>& incomplete_jobs) {
  for (const auto& part : parts) {
    std::ranges::copy_if(part.comparison->findings, std::back_inserter(joined.findings), [&](const Finding& one) {
      if (one.context == FindingContext::screened_cases && incomplete_jobs.contains(part.comparison)) return false;
      return is_regression(one.kind) || part.cases.contains(one.id);
    });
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
void add_jobs(Comparison& joined, const std::vector<ComparisonPart>& parts,
              const std::set<const Comparison*>& incomplete_jobs) {
  auto& jobs = joined.other_jobs;
  for (const auto& part : parts) {
    if (const auto& job = part.comparison->job; job && !incomplete_jobs.contains(part.comparison)) jobs.push_back(*job);
  }
  if (jobs.empty()) return;
  std::ranges::stable_sort(jobs, {}, [](const JobChange& job) { return job.parts.size(); });
  joined.job = std::move(jobs.back());
  jobs.pop_back();
}

/// An accept entry or a threshold is unused only if no part has a use for it. A bound that any part exceeds is listed.
void add_unused_criteria(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  std::map<std::string, std::vector<std::size_t>> exceeding_by_entry;
  joined.unmatched_thresholds = parts.front().comparison->unmatched_thresholds;
  for (const auto& part : parts) {
    for (const auto& [origin, exceeding] : part.comparison->unused_acceptances)
      exceeding_by_entry[origin].push_back(exceeding);
    std::erase_if(joined.unmatched_thresholds, [&](const std::string& text) {
      return std::ranges::count(part.comparison->unmatched_thresholds, text) == 0;
    });
  }
  for (const auto& [origin, counts] : exceeding_by_entry) {
    if (const auto most = std::ranges::max(counts); most > 0 || counts.size() >= parts.size())
      joined.unused_acceptances.push_back({origin, most});
  }
}

}  // namespace

void add_parts(Comparison& joined, const std::vector<ComparisonPart>& parts) {
  const auto incomplete_jobs = with_incomplete_jobs(parts);
  add_findings(joined, parts, incomplete_jobs);
  add_times(joined, parts);
  add_jobs(joined, parts, incomplete_jobs);
  add_unused_criteria(joined, parts);
}

}  // namespace gpuqual
