#include "report/summary/advice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/ranges.hpp"
#include "report/summary/failures.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

bool is_silently_wrong(const CaseResult* one) {
  return one != nullptr && one->went_wrong() && is_silent(symptom_of(*one));
}

bool is_about_noise(const Reason& reason) {
  using enum ReasonKind;
  constexpr auto kinds = std::to_array({many_times_inconclusive, many_plans_inconclusive, measure_again,
                                        shared_measure_again, drift_on_many_gpus, many_gpus_too_noisy});
  return std::ranges::count(kinds, reason.kind) > 0;
}

bool is_count_of_regressions(const Reason& reason) {
  return reason.kind == ReasonKind::regressions || reason.kind == ReasonKind::shared_regressions;
}

/// Returns a sentence on the silent faults that the change removes, which is the best reason to adopt it.
std::string benefit_of(const Tally& tally) {
  const auto ended = count_where(tally.findings, [](const Finding* one) {
    const auto [before, after] = one->pair;
    return is_silently_wrong(before) && after != nullptr && after->has_outcome() && !after->skipped() &&
           !is_silently_wrong(after);
  });
  return ended == 0 ? "" : fmt::format(" It ends silently wrong results in {}.", counted(ended, "case"));
}

std::string advice_on_failure(const Verdict& verdict, const Tally& tally, std::string_view noun) {
  using enum FindingKind;
  auto failures = tally.of_kinds({wrong, crashed, hung, known, changed_symptom, worse});
  std::erase_if(failures, [](const Finding* one) {
    return !one->accepted.empty() || symptom_of(*one->pair.after) > Symptom::crash;
  });
  if (!failures.empty()) {
    const auto cases = map_to_vector(failures, [](const Finding* one) { return one->pair.after; });
    return fmt::format("Hold back the {}: with it, {}.", noun, symptom_counts(cases));
  }
  const auto unaccepted = [&](std::initializer_list<FindingKind> kinds) {
    return count_where(tally.of_kinds(kinds), [](const Finding* one) { return one->accepted.empty(); });
  };
  const bool only_regressions = std::ranges::all_of(verdict.reasons, [](const Reason& reason) {
    return is_count_of_regressions(reason) || is_about_noise(reason) || status_of(reason.kind) == VerdictStatus::pass;
  });
  if (!only_regressions)
    return fmt::format("Hold back the {} until the problems above are resolved, and then compare again.", noun);
  if (const auto unchecked = unaccepted({skipped, vanished}))
    return fmt::format("Hold back the {}: {} could not be checked with it. Find out why, and compare again.", noun,
                       counted(unchecked, "case"));
  if (const auto old = unaccepted({still_failing})) {
    return fmt::format("Look into the {} that failed in both runs. The {} did not cause that, but it does not mend it.",
                       counted(old, "case"), noun);
  }
  // An error is a fault that a program would meet at once, unless it is known to be confined to certain calls.
  const auto errors = count_where(tally.of_kinds({wrong, crashed, changed_symptom}), [](const Finding* one) {
    return one->accepted.empty() && one->pair.after->issue == nullptr;
  });
  if (errors > 0)
    return fmt::format("Hold back the {} until you know why {} with it.", noun,
                       count_with_verb(errors, "case fails", "cases fail"));
  const bool accepted_wrong = std::ranges::any_of(tally.findings, [](const Finding* one) {
    return !one->accepted.empty() && is_failure(one->kind) && is_silently_wrong(one->pair.after);
  });
  return fmt::format(
      "Go ahead with the {} if your jobs can bear the regressions below, and record that with --accept. It makes no "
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
  if (!verdict.passed() && verdict.status() != VerdictStatus::fail)
    return "Do not decide yet. " + advice_without_verdict(verdict);
  if (change.changed.empty()) {
    return verdict.passed()
               ? "If you meant to test an upgrade, it did not take effect. gpuqual doctor shows what is tested."
               : "No software changed, so look for the cause in the machine: its load, clocks, cooling or hardware.";
  }
  if (!verdict.passed()) return advice_on_failure(verdict, tally, noun);
  return fmt::format("Go ahead with the {}, and keep the later run as your next baseline.{}", noun, benefit_of(tally));
}

}  // namespace gpuqual
