#include "analysis/compare/decision.hpp"

#include <algorithm>
#include <array>

#include "analysis/ranges.hpp"
#include "analysis/symptom.hpp"

namespace gpuqual {
namespace {

bool is_new_failure(const Finding& one) { return is_failure(one.kind) && one.kind != FindingKind::still_failing; }

Obstacle obstacle_of(const Finding& one) {
  if (!one.accepted.empty()) return Obstacle::none;
  // Even a mild failure stops a job that makes the call.
  if (is_new_failure(one) && one.pair.after->calls) return Obstacle::serious_failures;
  if (one.kind == FindingKind::still_failing) return Obstacle::old_failures;
  if (one.kind == FindingKind::skipped || one.kind == FindingKind::vanished) return Obstacle::unchecked_cases;
  if (!is_new_failure(one)) return Obstacle::none;
  if (symptom_of(*one.pair.after) <= Symptom::crash) return Obstacle::serious_failures;
  return one.pair.after->issue ? Obstacle::none : Obstacle::unexplained_errors;
}

}  // namespace

bool is_about_noise(const Reason& reason) {
  using enum ReasonKind;
  constexpr auto kinds = std::to_array({many_times_inconclusive, many_plans_inconclusive, measure_again,
                                        shared_measure_again, drift_on_many_gpus, many_gpus_too_noisy});
  return std::ranges::count(kinds, reason.kind) > 0;
}

bool is_other_problem(const Reason& reason) {
  return reason.kind != ReasonKind::regressions && reason.kind != ReasonKind::shared_regressions &&
         !is_about_noise(reason) && status_of(reason.kind) != VerdictStatus::pass;
}

Advice advice_from(const Verdict& verdict, const FindingList& findings) {
  if (verdict.status() != VerdictStatus::fail) return {verdict.passed() ? Decision::adopt : Decision::undecided};
  using enum Obstacle;
  for (const auto obstacle : {serious_failures, other_problems, unchecked_cases, unexplained_errors, old_failures}) {
    Advice advice{Decision::hold_back, obstacle};
    std::ranges::copy_if(findings, std::back_inserter(advice.evidence),
                         [&](const Finding* one) { return obstacle_of(*one) == obstacle; });
    if (obstacle == other_problems ? std::ranges::any_of(verdict.reasons, is_other_problem) : !advice.evidence.empty())
      return advice;
  }
  return {Decision::adopt_if_tolerable};
}

Decision decision_on(const Comparison& comparison) {
  return advice_from(comparison.verdict, pointers_to(comparison.findings)).decision;
}

std::size_t silent_faults_ended(const FindingList& findings) {
  return count_where(findings, [](const Finding* one) {
    const auto [before, after] = one->pair;
    const bool ran_after = after != nullptr && after->has_outcome() && !after->skipped();
    return before != nullptr && is_silently_wrong(*before) && ran_after && !is_silently_wrong(*after) &&
           (is_failure(one->kind) || one->kind == FindingKind::fixed || one->kind == FindingKind::milder_symptom);
  });
}

}  // namespace gpuqual
