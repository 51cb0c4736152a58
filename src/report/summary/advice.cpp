#include "report/summary/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/compare/decision.hpp"
#include "report/summary/failures.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Returns a sentence on the silent faults that the change removes, which is the best reason to adopt it.
std::string benefit_of(const Tally& tally) {
  const auto ended = silent_faults_ended(tally.findings);
  return ended == 0 ? "" : fmt::format(" It ends silently wrong results in {}.", counted(ended, "case"));
}

std::string obstacle_text(const Advice& advice, std::string_view noun) {
  const auto cases = counted(advice.evidence.size(), "case");
  switch (advice.obstacle) {
    case Obstacle::serious_failures:
      return fmt::format("Hold back the {}: with it, {}.", noun, symptom_counts(later_cases(advice.evidence)));
    case Obstacle::unchecked_cases:
      return fmt::format("Hold back the {}: {} could not be checked with it. Find out why, and compare again.", noun,
                         cases);
    case Obstacle::unexplained_errors:
      return fmt::format("Hold back the {} until you know why {} failed with it.", noun, cases);
    case Obstacle::old_failures:
      return fmt::format("First find out why {} failed in both runs. The {} is not the cause.", cases, noun);
    default:
      return fmt::format("Hold back the {} until the problems above are resolved, and then compare again.", noun);
  }
}

std::string conditional_advice(const Tally& tally, std::string_view noun) {
  const bool accepted_wrong = std::ranges::any_of(tally.findings, [](const Finding* one) {
    return !one->accepted.empty() && is_failure(one->kind) && is_silently_wrong(*one->pair.after);
  });
  return fmt::format(
      "Go ahead with the {} only if your jobs can bear the regressions below; --accept records that. It makes no "
      "{}result wrong.{}",
      noun, accepted_wrong ? "other " : "", benefit_of(tally));
}

}  // namespace

std::string advice_without_verdict(const Verdict& verdict) {
  const auto open = verdict.only(VerdictStatus::no_verdict).reasons;
  if (std::ranges::any_of(open, is_resumable)) return "Complete the run with gpuqual run --resume, on an idle GPU.";
  if (!open.empty() && std::ranges::all_of(open, is_about_noise))
    return "Measure the unclear times again on a quieter machine, or with a higher --max-rounds.";
  return "Resolve the cause above, and try again.";
}

std::string advice_on(const Verdict& verdict, const Tally& tally, const SoftwareChange& change) {
  const std::string_view noun = change.is_upgrade ? "upgrade" : "change";
  const auto advice = advice_from(verdict, tally.findings);
  if (advice.decision == Decision::undecided) return "Do not decide yet. " + advice_without_verdict(verdict);
  const bool same_software = change.changed.empty();
  if (advice.decision == Decision::adopt) {
    if (same_software)
      return "If you meant to test an upgrade, it did not take effect. gpuqual doctor shows what is tested.";
    return fmt::format("Go ahead with the {}, and keep the later run as your next baseline.{}", noun,
                       benefit_of(tally));
  }
  if (same_software) {
    if (advice.obstacle == Obstacle::old_failures)
      return "Find out why cases fail in both runs. No software changed between them.";
    return "No recorded software changed, so look for the cause in the runs' options, or in the machine's load, clocks "
           "or hardware.";
  }
  return advice.decision == Decision::hold_back ? obstacle_text(advice, noun) : conditional_advice(tally, noun);
}

}  // namespace gpuqual
