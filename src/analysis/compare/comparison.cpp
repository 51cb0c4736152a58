#include "analysis/compare/comparison.hpp"

#include <algorithm>

#include "analysis/compare/changes.hpp"
#include "analysis/compare/controls.hpp"
#include "analysis/compare/remarks.hpp"
#include "analysis/compare/ruling.hpp"

namespace gpuqual {
namespace {

void count_cases(Comparison& comparison) {
  for (const auto& pair : comparison.sides.pairs) {
    if (pair.before == nullptr && pair.added()) continue;
    ++comparison.asked;
    if (!pair.both_checked()) continue;
    ++comparison.compared;
    if (pair.before->digest.empty() || pair.after->digest.empty()) continue;
    ++comparison.hashed;
    if (pair.before->digest == pair.after->digest) ++comparison.identical;
  }
}

}  // namespace

Comparison compare(const RunSummary& before, const RunSummary& after, const Terms& terms) {
  Comparison comparison{.sides = Sides(before, after, terms.narrowed)};
  const auto& sides = comparison.sides;
  auto& findings = comparison.findings;
  count_cases(comparison);
  comparison.asked = std::max(comparison.asked, terms.asked);
  for (const auto& pair : sides.pairs) add_changes(pair, findings);
  add_process_memory(sides, findings);
  // Two unrelated runs are a mistake, and not a regression.
  if (!have_cases_in_common(sides)) std::erase_if(findings, [](const auto& one) { return one.kind == Kind::vanished; });

  comparison.times = compare_times(sides, terms.thresholds, terms.company);
  if (terms.checks_only) std::erase_if(comparison.times, [](const TimeChange& one) { return !one.ratio; });
  const Controls controls(comparison.times);
  for (const auto& change : comparison.times) {
    auto finding = finding_of(change);
    if (!finding) continue;
    if (finding->kind == Kind::slower) finding->context = controls.explanation(change);
    findings.push_back(std::move(*finding));
  }

  const auto idle_entries = accept(terms.acceptances, findings);
  std::ranges::stable_sort(findings, comes_before);
  comparison.groups = group_findings(findings, sides);
  comparison.notes = remarks_on(comparison, controls, terms);
  comparison.notes.insert(comparison.notes.end(), idle_entries.begin(), idle_entries.end());
  rule_on(comparison);
  return comparison;
}

std::set<std::string> suspects(const RunSummary& before, const RunSummary& after, const Terms& terms) {
  constexpr int confirming_rounds = 3;
  std::set<std::string> ids;
  for (const auto& change : compare_times(Sides(before, after, true), terms.thresholds)) {
    if (change.measure == Measure::first_planning) continue;
    const bool confirmed = std::ssize(change.subject->execution) >= after.settings.rounds + confirming_rounds;
    if (change.trend == Trend::inconclusive || (change.trend == Trend::slower && !confirmed)) {
      ids.insert(change.subject->id);
    }
  }
  return ids;
}

}  // namespace gpuqual
