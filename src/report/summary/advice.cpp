#include "report/summary/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/decision.hpp"
#include "analysis/ranges.hpp"
#include "report/summary/failures.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Only a job's case can fail by a known issue.
bool fails_by_known_bugs(const Advice& advice) {
  return std::ranges::all_of(advice.evidence, [](const Finding* one) { return one->pair.after->issue != nullptr; });
}

/// `action` is "upgrade" or "make the change".
std::string obstacle_text(const Advice& advice, std::string_view action) {
  const auto cases = counted(advice.evidence.size(), "case");
  switch (advice.obstacle) {
    case Obstacle::serious_failures:
      return fmt::format("Do not {}: with it, {}.", action, symptom_counts(later_cases(advice.evidence)));
    case Obstacle::unchecked_cases:
      return fmt::format("Do not {} yet: {} could no longer be checked. Find out why, and compare again.", action,
                         cases);
    case Obstacle::unexplained_errors:
      return fmt::format("Do not {} until you know why {} newly failed.", action, cases);
    case Obstacle::old_failures:
      if (fails_by_known_bugs(advice))
        return fmt::format("With both versions, your job hits a known library bug in {}. {}", cases, known_bug_remedy);
      return fmt::format("Before you {}, find out why {} failed with both versions.", action, cases);
    default:
      return fmt::format("Do not {} yet. Resolve the problems above, and compare again.", action);
  }
}

/// Returns sentences on the bad data that a user would get after the change, although the verdict allows it.
std::string bad_data_remarks(const Tally& tally, bool claim_none) {
  const auto accepted = count_where(tally.findings, [](const Finding* one) {
    return !one->accepted.empty() && is_failure(one->kind) && is_silently_wrong(*one->pair.after);
  });
  const auto uncompared =
      count_where(tally.uncompared_known, [](const CaseResult* one) { return is_silently_wrong(*one); });
  std::string text = claim_none && accepted + uncompared == 0 ? " No result becomes wrong." : "";
  if (accepted > 0) text += fmt::format(" You have accepted wrong results in {}.", counted(accepted, "case"));
  text += benefit_sentence(tally.findings);
  const auto remaining = later_cases(tally.of_kinds({FindingKind::known_unchanged}));
  if (uncompared > 0 || std::ranges::any_of(remaining, [](const CaseResult* one) { return is_silently_wrong(*one); }))
    text += " Avoid the known bugs.";
  return text;
}

}  // namespace

std::string benefit_sentence(const FindingList& findings) {
  const auto ended = silent_faults_ended(findings);
  return ended == 0 ? "" : fmt::format(" In {}, a silent failure is now reported or gone.", counted(ended, "case"));
}

std::string advice_without_verdict(const Verdict& verdict) {
  const auto open = verdict.only(VerdictStatus::no_verdict).reasons;
  if (std::ranges::any_of(open, is_resumable)) return "Complete the run with gpuqual run --resume, on an idle GPU.";
  if (verdict.has(ReasonKind::survey)) return "Time the sizes that matter to you in two runs without --survey.";
  if (verdict.has(ReasonKind::calls_lost)) return "Record the job again, with room to write its calls.";
  if (verdict.has(ReasonKind::many_calls_uncovered))
    return "Delete the suite's [uncovered] lines for calls that do not matter to you, or give --allow-skips.";
  if (verdict.has(ReasonKind::job_mostly_screened)) return "Take a new baseline with this job's suite.";
  // Measuring the later run again cannot mend these two.
  if (std::ranges::count(open, FindingContext::one_round, &Reason::context) > 0)
    return "Time each run in at least two rounds.";
  if (std::ranges::count(open, FindingContext::earlier_has_gaps, &Reason::context) > 0) return "Take a new baseline.";
  if (!open.empty() && std::ranges::all_of(open, is_about_noise))
    return "Measure the unclear times again on a quieter machine, or with a higher --max-rounds.";
  return "Resolve what prevents a verdict, and try again.";
}

std::string advice_on(const Verdict& verdict, const Tally& tally, const SoftwareChange& change, bool later_is_steady) {
  const std::string_view action = change.is_upgrade ? "upgrade" : "make the change";
  const auto advice = advice_from(verdict, tally.findings);
  if (advice.decision == Decision::undecided) return "Do not decide yet. " + advice_without_verdict(verdict);
  const bool same_software = change.changed.empty();
  if (advice.decision == Decision::adopt) {
    if (same_software)
      return "If you meant to test an upgrade, it did not take effect. gpuqual doctor shows what is tested.";
    return fmt::format("You can {}, {}.{}", action,
                       later_is_steady ? "and keep the later run as your next baseline"
                                       : "but take a steadier run as your next baseline",
                       bad_data_remarks(tally, false));
  }
  if (same_software) {
    if (advice.obstacle == Obstacle::old_failures) {
      return fails_by_known_bugs(advice) ? obstacle_text(advice, action)
                                         : "Find out why cases fail in both runs. No software changed between them.";
    }
    return "No recorded software changed, so look for the cause in the runs' options, or in the machine's load, clocks "
           "or hardware.";
  }
  if (advice.decision == Decision::hold_back) return obstacle_text(advice, action);
  return fmt::format("You can {} if your jobs tolerate the regressions below, which --accept can then excuse.{}",
                     action, bad_data_remarks(tally, true));
}

}  // namespace gpuqual
