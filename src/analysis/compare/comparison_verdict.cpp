#include "analysis/compare/comparison.hpp"

#include <algorithm>
#include <functional>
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

/// True if the cases for which `holds` is true took over a quarter of a job's time in the earlier run.
bool weigh_on_job(const Comparison& comparison, const std::function<bool(const CasePair&)>& holds) {
  const auto weigh_on = [&](const JobChange& job) {
    double ms = 0;
    for (const auto& part : job.parts) ms += holds(part.pair) ? part.before_ms : 0;
    return 4 * ms > job.before_ms;
  };
  return (comparison.job && weigh_on(*comparison.job)) || std::ranges::any_of(comparison.other_jobs, weigh_on);
}

/// The screened cases are a twentieth of a job, unless it is judged by other counts than those that chose them.
void add_screened_cases(Verdict& verdict, const Comparison& comparison) {
  if (weigh_on_job(comparison, &CasePair::only_screened))
    verdict.add_count(ReasonKind::job_mostly_screened, comparison.runs.count(&CasePair::only_screened));
}

void add_inconclusive_times(Verdict& verdict, const Comparison& comparison) {
  std::set<std::string_view> unclear;
  for (const auto& one : comparison.findings) {
    if (one.kind == FindingKind::inconclusive && one.accepted.empty() && one.impact != VerdictImpact::none)
      unclear.insert(one.id);
  }
  // A few cases may be unclear, but not those that a job spends its time in.
  const bool job_is_unclear =
      weigh_on_job(comparison, [&](const CasePair& pair) { return unclear.contains(pair.either().id); });
  std::map<FindingKind, std::set<std::string_view>> unsettled;
  std::set<std::string_view> blocking;
  const Finding* first_blocking = nullptr;
  for (const auto& one : comparison.findings) {
    if (!one.accepted.empty() || one.impact == VerdictImpact::none) continue;
    unsettled[one.kind].insert(one.id);
    const bool blocks_job = job_is_unclear && unclear.contains(one.id);
    if (one.impact != VerdictImpact::blocking && !blocks_job) continue;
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
  // A joined run's `problems` already have the skips and uncovered calls of each run in it, by that run's settings.
  if (!allow_skips && !runs.after.joined) {
    verdict.include(later_skips(comparison), RunRole::later);
    verdict.include(judge_uncovered_calls(runs.after));
  }
  if (!allow_skips && !verdict.has(ReasonKind::baseline_skipped_cases))
    verdict.include(earlier_skips(runs), RunRole::earlier);
  add_screened_cases(verdict, comparison);
  add_inconclusive_times(verdict, comparison);
  return verdict;
}

}  // namespace gpuqual
