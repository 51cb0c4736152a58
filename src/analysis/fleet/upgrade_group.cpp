#include "analysis/fleet/upgrade_group.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/compare/components.hpp"
#include "analysis/compare/multiple_comparison.hpp"
#include "analysis/compare/times.hpp"
#include "analysis/fleet/fleet.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

/// Drift cannot be estimated from fewer GPUs than this.
constexpr std::size_t min_gpus_for_drift = 10;
/// The probability that any healthy GPU's time drifts by more than the allowance.
constexpr double drift_risk = 0.005;
/// In a small group, this many GPUs can exceed the threshold in the same case by chance.
constexpr std::size_t always_excused = 2;

/// The change in one measure of one case, on every GPU that has it in both runs.
struct GpuRatios {
  const CaseResult* subject = nullptr;
  std::vector<double> log_ratios;
  std::vector<double> before_log_ms;
};

using RatiosByTime = std::map<TimeKey, GpuRatios>;

RatiosByTime ratios_of(const std::vector<GpuPair>& pairs, const CompareOptions& options) {
  RatiosByTime all;
  for (const auto& [before, after] : pairs) {
    for (const auto& change : compare_times(RunPair(*before, *after, true), options.thresholds)) {
      if (!change.ratio || change.timing_methods_differ()) continue;
      auto& ratios = all[{change.subject->id, change.measure}];
      ratios.subject = change.subject;
      ratios.log_ratios.push_back(std::log(*change.ratio));
      ratios.before_log_ms.push_back(std::log(change.before_ms));
    }
  }
  // A short plan is listed only for the GPUs on which it grew, so a time that most GPUs lack is a biased sample.
  std::erase_if(all, [&](const auto& entry) { return 2 * entry.second.log_ratios.size() <= pairs.size(); });
  return all;
}

/// Estimates day-to-day drift from the scatter between GPUs, which the rounds of one run cannot show. The estimator is
/// robust, so that a set of GPUs that became slower or faster together is not mistaken for drift.
std::map<TimeKey, double> drift_of(const RatiosByTime& all, std::size_t gpus) {
  std::map<TimeKey, double> drift;
  for (const auto& [key, ratios] : all) {
    if (ratios.log_ratios.size() < min_gpus_for_drift) continue;
    drift[key] =
        normal_margin(drift_risk / static_cast<double>(gpus * all.size())) * deviation_among(ratios.log_ratios);
  }
  return drift;
}

/// Treats each GPU as one sample, which reveals a slowdown that noise hides on every individual GPU.
std::vector<Finding> pooled_findings(const UpgradeGroup& group, const RatiosByTime& all, const CompareOptions& options,
                                     std::size_t groups) {
  const auto moved = std::ranges::count_if(group.gpus, [](const auto& gpu) { return gpu.runs.different_nodes(); });
  const FleetCorrection fleet{.comparisons = 2 * groups};
  std::vector<TimeChange> changes;
  for (const auto measure : {Measure::execution, Measure::planning, Measure::first_planning}) {
    MultipleComparison comparison(measure, options.thresholds, fleet);
    for (const auto& [key, ratios] : all) {
      const auto estimate = estimate_of(ratios.log_ratios);
      if (key.second != measure || !estimate || ratios.log_ratios.size() < min_peers) continue;
      const bool other_hosts = 2 * moved > std::ssize(group.gpus) && depends_on_host(*ratios.subject, measure);
      comparison.add({.subject = ratios.subject,
                      .before = median(ratios.before_log_ms).value_or(0),
                      .ratio = LogRatio(*estimate),
                      .host_allowance = other_hosts ? other_node_allowance : 0});
    }
    comparison.conclude(changes);
  }
  std::vector<Finding> findings;
  for (const auto& change : changes) {
    // Mere noise is already reported in each GPU's own comparison.
    if (change.trend == Trend::inconclusive && change.impact != VerdictImpact::blocking) continue;
    if (auto finding = finding_of(change)) findings.push_back(std::move(*finding));
  }
  accept(options.acceptances, findings);
  return findings;
}

using FindingKey = std::tuple<FindingKind, std::string_view, bool>;

FindingKey key_of(const Finding& finding) { return {finding.kind, finding.id, finding.accepted.empty()}; }

void find_shared(UpgradeGroup& group, const std::vector<Finding>& pooled) {
  using CaseInRun = std::pair<const Finding*, const Comparison*>;
  std::map<FindingKey, std::vector<CaseInRun>> in_runs;
  for (const auto& gpu : group.gpus) {
    for (const auto& one : gpu.findings) {
      if (!is_inconclusive(one.kind)) in_runs[key_of(one)].emplace_back(&one, &gpu);
    }
  }
  std::erase_if(in_runs, [&](const auto& entry) {
    return entry.second.size() < 2 || 2 * entry.second.size() <= group.gpus.size();
  });
  for (auto& [key, seen] : in_runs) {
    std::ranges::stable_sort(seen,
                             [](const CaseInRun& a, const CaseInRun& b) { return comes_before(*a.first, *b.first); });
    const auto& [finding, gpu] = seen[seen.size() / 2];
    group.shared.push_back({*finding, gpu, seen.size()});
  }
  for (const auto& one : pooled) {
    auto settled = key_of(one);
    if (one.kind == FindingKind::inconclusive) std::get<FindingKind>(settled) = FindingKind::slower;
    if (!in_runs.contains(settled)) group.shared.push_back({one, &group.gpus.front()});
  }
  std::ranges::stable_sort(group.shared, comes_before, &SharedFinding::finding);
}

void find_regressed(UpgradeGroup& group) {
  std::set<FindingKey> shared;
  for (const auto& one : group.shared) shared.insert(key_of(one.finding));
  for (const auto& gpu : group.gpus) {
    GpuFindings regressed{.comparison = &gpu};
    for (const auto& one : gpu.findings) {
      if (is_regression(one.kind) && one.accepted.empty() && !shared.contains(key_of(one)))
        regressed.findings.push_back(&one);
    }
    if (!regressed.findings.empty() || gpu.runs.after.problems.status() == VerdictStatus::fail)
      group.regressed.push_back(std::move(regressed));
  }
}

void find_excused(UpgradeGroup& group) {
  std::map<FindingKey, std::size_t> gpus;
  for (const auto& gpu : group.gpus) {
    GpuFindings excused{.comparison = &gpu};
    for (const auto& one : gpu.findings) {
      if (one.context != FindingContext::fleet_drift || one.impact == VerdictImpact::none || !one.accepted.empty())
        continue;
      excused.findings.push_back(&one);
      ++gpus[key_of(one)];
    }
    if (!excused.findings.empty()) group.excused.push_back(std::move(excused));
  }
  for (const auto& [key, count] : gpus) {
    if (count > always_excused && too_many(count, group.gpus.size())) ++group.drifting_times;
  }
}

}  // namespace

UpgradeKey upgrade_key(const GpuPair& pair) {
  UpgradeKey key{.changes = components_of(*pair.before, *pair.after),
                 .memory_caps = {pair.before->settings.memory_bytes, pair.after->settings.memory_bytes}};
  std::erase_if(key.changes, [](const Component& one) { return !one.changed(); });
  for (const auto& [role, run] : {std::pair(RunRole::earlier, pair.before), {RunRole::later, pair.after}}) {
    for (const auto& entry : unexpected_libraries(*run))
      key.unexpected.emplace_back(role, entry.kind, entry.library->name);
  }
  return key;
}

UpgradeGroup compare_group(const std::vector<GpuPair>& pairs, CompareOptions options, std::size_t gpus,
                           std::size_t groups) {
  const auto ratios = ratios_of(pairs, options);
  // Half the risk goes to the GPUs, and half to the groups.
  options.fleet = {.comparisons = 2 * gpus, .drift = drift_of(ratios, gpus)};
  UpgradeGroup group;
  group.gpus.reserve(pairs.size());
  for (const auto& [before, after] : pairs) {
    group.gpus.push_back(compare(*before, *after, options));
    group.gpus.back().times = {};
  }
  find_shared(group, pooled_findings(group, ratios, options, groups));
  find_regressed(group);
  find_excused(group);
  return group;
}

}  // namespace gpuqual
