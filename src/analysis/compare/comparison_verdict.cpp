#include "analysis/compare/comparison.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/run_verdict.hpp"

namespace gpuqual {
namespace {

void add_regressions(Verdict& verdict, const std::vector<Finding>& findings) {
  std::map<FindingKind, std::size_t> counts;
  for (const auto& one : findings) {
    if (is_regression(one.kind) && one.accepted.empty()) ++counts[one.kind];
  }
  for (const auto& [kind, count] : counts)
    verdict.add({.kind = ReasonKind::regressions, .count = count, .finding = kind});
}

/// Judges the later run's skips. A newly skipped case is left out, because it already has a finding of its own.
Verdict later_skips(const Comparison& comparison) {
  std::set<const CaseResult*> found;
  for (const auto& one : comparison.findings) {
    if (one.kind == FindingKind::skipped) found.insert(one.pair.after);
  }
  return judge_skips(comparison.runs.after, [&](const CaseResult& one) { return !found.contains(&one); });
}

/// Judges the earlier run's skips: a case that the user named was not compared if only the later run could run it.
Verdict earlier_skips(const RunPair& runs) {
  std::set<const CaseResult*> uncompared;
  for (const auto& pair : runs.pairs) {
    if (pair.in_both() && pair.before->skipped() && pair.before->named.value_or(false) && pair.after->checked())
      uncompared.insert(pair.before);
  }
  return judge_skips(runs.before, [&](const CaseResult& one) { return uncompared.contains(&one); });
}

void add_inconclusive_times(Verdict& verdict, const Comparison& comparison) {
  std::map<FindingKind, std::set<std::string_view>> unsettled;
  std::set<std::string_view> blocking;
  const Finding* first_blocking = nullptr;
  for (const auto& one : comparison.findings) {
    if (!one.accepted.empty() || one.impact == VerdictImpact::none) continue;
    unsettled[one.kind].insert(one.id);
    if (one.impact != VerdictImpact::blocking) continue;
    blocking.insert(one.id);
    if (first_blocking == nullptr) first_blocking = &one;
  }
  // Plans too short to matter are not in `times` but count as conclusive, so the total is the number of executions.
  const auto timed =
      static_cast<std::size_t>(std::ranges::count(comparison.times, Measure::execution, &TimeChange::measure));
  for (const auto& [kind, ids] : unsettled) {
    const auto reason =
        kind == FindingKind::inconclusive ? ReasonKind::many_times_inconclusive : ReasonKind::many_plans_inconclusive;
    if (too_many(ids.size(), timed)) verdict.add_count(reason, ids.size(), timed);
  }
  if (first_blocking == nullptr) return;
  verdict.add({.kind = ReasonKind::measure_again,
               .count = blocking.size(),
               .subject = first_blocking->id,
               .context = first_blocking->context});
}

}  // namespace

Verdict judge_comparison(const Comparison& comparison, const Verdict& coverage, bool allow_skips) {
  const auto& runs = comparison.runs;
  if (runs.same_run()) return {{{.kind = ReasonKind::same_run}}};
  Verdict verdict;
  add_regressions(verdict, comparison.findings);
  verdict.include(runs.after.problems.only(VerdictStatus::fail), RunRole::later);
  verdict.include(coverage);
  verdict.include(runs.before.problems.only(VerdictStatus::no_verdict), RunRole::earlier);
  verdict.include(runs.after.problems.only(VerdictStatus::no_verdict), RunRole::later);
  if (!allow_skips) verdict.include(later_skips(comparison), RunRole::later);
  if (!allow_skips && !verdict.has(ReasonKind::baseline_skipped_cases))
    verdict.include(earlier_skips(runs), RunRole::earlier);
  add_inconclusive_times(verdict, comparison);
  return verdict;
}

}  // namespace gpuqual
