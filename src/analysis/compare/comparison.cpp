#include "analysis/compare/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "analysis/compare/finding.hpp"
#include "analysis/compare/parts.hpp"
#include "analysis/compare/times.hpp"
#include "analysis/ranges.hpp"
#include "util/numeric.hpp"
#include "util/parallel.hpp"

namespace gpuqual {
namespace {

void count_cases(Comparison& comparison) {
  // A selected case that neither run has was asked for too.
  if (const auto& runs = comparison.runs; runs.after.whole)
    comparison.asked = runs.after.selected - runs.count([](const CasePair& pair) { return !pair.added(); });
  for (const auto& pair : comparison.runs.pairs) {
    if (pair.before == nullptr && pair.added()) continue;
    ++comparison.asked;
    if (!pair.both_checked()) continue;
    ++comparison.compared;
    if (pair.before->digest.empty() || pair.after->digest.empty()) continue;
    ++comparison.hashed;
    if (pair.before->digest == pair.after->digest) ++comparison.identical;
  }
}

void add_exact_findings(Comparison& comparison) {
  const auto& runs = comparison.runs;
  auto& findings = comparison.findings;
  for (const auto& pair : runs.pairs) {
    add_outcome_changes(pair, findings);
    if (pair.both_passed()) add_memory_changes(pair, findings);
  }
  // Comparing two unrelated runs is a usage mistake, so their cases must not count as vanished.
  if (!runs.have_cases_in_common()) {
    std::erase_if(findings, [](const Finding& one) { return one.kind == FindingKind::vanished; });
    return;
  }
  // The memory of a process serves all its cases, whichever of them it was charged to.
  if (runs.before.whole && runs.after.whole) {
    add_process_memory_changes(RunPair(*runs.before.whole, *runs.after.whole, runs.narrowed), findings,
                               comparison.unjudged_memory);
  } else {
    add_process_memory_changes(runs, findings, comparison.unjudged_memory);
  }
  if (const auto blocking = std::ranges::find_if(runs.pairs, &CasePair::gained_gaps); blocking != runs.pairs.end()) {
    findings.push_back({.kind = FindingKind::timing_method,
                        .id = std::string(whole_run_id),
                        .pair = *blocking,
                        .count = runs.count(&CasePair::gained_gaps)});
  }
}

Finding slow_rounds_finding(const TimeChange& change) {
  const double slowest_ms = std::exp(change.subject->range_of(change.measure).second);
  return {.kind = FindingKind::slow_rounds,
          .id = change.subject->id,
          .pair = {.after = change.subject},
          .measure = change.measure,
          .before = change.before_ms,
          .after = slowest_ms,
          .count = change.slow_rounds,
          .ratio = slowest_ms / change.before_ms};
}

void add_time_findings(Comparison& comparison) {
  for (const auto& change : comparison.times) {
    if (change.slow_rounds > 0) comparison.findings.push_back(slow_rounds_finding(change));
    auto finding = finding_of(change);
    if (!finding) continue;
    if (finding->kind == FindingKind::slower) finding->context = comparison.controls.explanation(change);
    comparison.findings.push_back(std::move(*finding));
  }
}

std::vector<Sensitivity> sensitivities_of(const std::vector<TimeChange>& times) {
  std::map<std::pair<Measure, bool>, std::vector<double>> ratios;
  for (const auto& one : times) {
    if (is_always_listed(one.measure) && one.detectable)
      ratios[{one.measure, depends_on_host(*one.subject, one.measure)}].push_back(*one.detectable);
  }
  return map_to_vector(ratios, [](const auto& entry) {
    const auto& [work, values] = entry;
    return Sensitivity{work.first, work.second, median(values).value_or(0), std::ranges::max(values)};
  });
}

void summarise_times(Comparison& comparison) {
  comparison.controls = Controls(comparison.times);
  comparison.sensitivities = sensitivities_of(comparison.times);
  for (const auto& change : comparison.times) {
    if (change.measure == Measure::execution && change.ratio) ++comparison.trends[change.trend];
  }
}

/// Counts the cases and estimates each run's noise. Returns the reasons for which the runs cannot be fully compared.
Verdict add_coverage(Comparison& comparison, const Thresholds& thresholds) {
  count_cases(comparison);
  comparison.noise_before = noise_of(comparison.runs.before, thresholds);
  comparison.noise_after = noise_of(comparison.runs.after, thresholds);
  auto coverage = coverage_of(comparison.runs);
  comparison.not_compared = std::move(coverage.not_compared);
  return std::move(coverage.verdict);
}

}  // namespace

bool Comparison::only_noisy() const {
  return !verdict.passed() && std::ranges::all_of(verdict.reasons, [](const Reason& reason) {
    return reason.kind == ReasonKind::many_times_inconclusive || reason.kind == ReasonKind::many_plans_inconclusive;
  });
}

Comparison compare(const RunResult& before, const RunResult& after, const CompareOptions& options) {
  Comparison comparison{.runs = RunPair(before, after, options.narrowed),
                        .maybe_swapped = !options.by_version && after.started < before.started,
                        .unmatched_thresholds = options.thresholds.unmatched(after.cases)};
  Verdict coverage;
  const std::array<std::function<void()>, 2> independent_parts{
      [&] { comparison.times = compare_times(comparison.runs, options.thresholds, options.fleet); },
      [&] {
        coverage = add_coverage(comparison, options.thresholds);
        add_exact_findings(comparison);
      }};
  // A second thread is worth starting only for large runs.
  const int threads = after.cases.size() > 10'000 ? 2 : 1;
  for_each_index(independent_parts.size(), [&](std::size_t index) { independent_parts.at(index)(); },
                 {.most = threads});
  comparison.asked = std::max(comparison.asked, options.asked);
  if (options.checks_only) std::erase_if(comparison.times, [](const TimeChange& one) { return !one.ratio; });
  summarise_times(comparison);
  add_time_findings(comparison);
  if (!comparison.runs.has_survey()) comparison.job = job_change_of(comparison.runs);
  if (auto finding =
          comparison.job ? screened_slowdown(*comparison.job, comparison.runs, options.thresholds) : std::nullopt)
    comparison.findings.push_back(std::move(*finding));
  comparison.unused_acceptances = accept(options.acceptances, comparison.findings);
  std::ranges::stable_sort(comparison.findings, comes_before);
  comparison.verdict = judge_comparison(comparison, coverage, options.allow_skips);
  return comparison;
}

Comparison compare_joined(const RunResult& before, const RunResult& after, const CompareOptions& options,
                          const std::vector<ComparisonPart>& parts) {
  Comparison comparison{.runs = RunPair(before, after, options.narrowed)};
  const auto coverage = add_coverage(comparison, options.thresholds);
  add_parts(comparison, parts);
  summarise_times(comparison);
  comparison.verdict = judge_comparison(comparison, coverage, options.allow_skips);
  return comparison;
}

std::set<std::string> cases_to_measure_again(const RunResult& before, const RunResult& after,
                                             const CompareOptions& options) {
  constexpr int confirming_rounds = 3;
  std::set<std::string> ids;
  for (const auto& change : compare_times(RunPair(before, after, true), options.thresholds)) {
    if (change.measure == Measure::first_planning || change.timing_methods_differ()) continue;
    const bool confirmed = std::ssize(change.subject->rounds) >= after.settings.rounds + confirming_rounds;
    if (change.trend == Trend::inconclusive || (change.trend == Trend::slower && !confirmed)) {
      ids.insert(change.subject->id);
    }
  }
  return ids;
}

}  // namespace gpuqual
