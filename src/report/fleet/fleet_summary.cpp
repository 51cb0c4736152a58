#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/ranges.hpp"
#include "report/comparison_text.hpp"
#include "report/finding_text.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "report/summary/advice.hpp"
#include "report/summary/failures.hpp"
#include "util/numeric.hpp"
#include "util/text.hpp"

// The summaries with which the comparison of two fleets opens.
namespace gpuqual {
namespace {

/// The tally of a single GPU has all its findings. That of a larger group has those that most of its GPUs share.
Tally typical_tally(const UpgradeGroup& group) {
  auto tally = tally_of(group.gpus.front());
  if (group.gpus.size() == 1) return tally;
  tally.findings = map_to_vector(group.shared, [](const SharedFinding& one) { return &one.finding; });
  std::set<std::string_view> changed;
  for (const auto* one : tally.of_kinds({FindingKind::slower, FindingKind::faster, FindingKind::inconclusive}))
    changed.insert(one->id);
  const auto timed = group.gpus.front().runs.count(&CasePair::both_timed);
  tally.unchanged_times = saturating_sub(timed, changed.size());
  return tally;
}

/// Names the GPUs that have regressions of their own, each with their kinds.
std::string exceptions_in(const UpgradeGroup& group, const GpuNames& names) {
  constexpr std::size_t max_named = 3;
  const auto exceptions = map_to_vector(group.regressed, [&](const GpuFindings& one) {
    std::set<FindingKind> kinds;
    for (const auto* finding : one.findings) kinds.insert(finding->kind);
    const auto what = kinds.empty() ? "its run failed" : listed(map_to_vector(kinds, words_for));
    return fmt::format("{} ({})", names.of(one.comparison->runs.after), what);
  });
  return some_of(exceptions, max_named);
}

/// `tally` is that of the model's largest group.
std::string advice_on_model(const ModelVerdict& model, const Tally& tally) {
  const auto& gpus = model.groups.front().gpus;
  const auto all_gpus = gpus_of(model);
  auto verdict = all_gpus.size() == 1 ? gpus.front().verdict : model.verdict;
  if (model.groups.size() > 1) {
    // The tally cannot account for a failure in another group.
    if (verdict.status() == VerdictStatus::fail) verdict.add({.kind = ReasonKind::gpus_with_own_regressions});
  } else if (gpus.size() > 1 && verdict.has(ReasonKind::gpus_with_own_regressions) &&
             !verdict.has(ReasonKind::shared_regressions)) {
    return "Examine the GPUs that failed. The others did not, so the cause may be in those machines.";
  }
  const auto noisy = count_where(all_gpus, [](const GpuVerdict& one) {
    return one.comparison != nullptr && !one.comparison->noise_after.tolerable();
  });
  return advice_on(verdict, tally, SoftwareChange(gpus.front().runs), !too_many(noisy, all_gpus.size()));
}

/// Summarises the model's largest group of GPUs, and counts whatever differs from it.
Summary model_summary(const ModelVerdict& model, const GpuNames& names) {
  Summary summary{.status = model.verdict.status(), .subject = model.model};
  Clauses gpus{compared_text(model)};
  append(gpus, clauses_of(model.verdict));
  summary.add("GPUs", gpus, model.verdict.passed() ? Tone::plain : tone_of(summary.status));
  if (model.groups.empty()) {
    summary.next = model.verdict.passed() ? "" : "Do not decide yet. No GPU of this model is in both fleets.";
    return summary;
  }
  const auto& group = model.groups.front();
  const auto& runs = group.gpus.front().runs;
  const bool has_exceptions = group.gpus.size() > 1 && !group.regressed.empty();
  const auto tally = typical_tally(group);
  summary.subject = comparison_subject(runs, fmt::format("{} x {}", group.gpus.size(), model.model));
  Summary typical;
  add_tally_rows(typical, tally);
  add_silent_bugs(typical, runs.after);
  for (auto& row : typical.rows) {
    if (has_exceptions || model.groups.size() > 1)
      row.text.insert(0, has_exceptions ? "on most GPUs, " : "on these GPUs, ");
    summary.rows.push_back(std::move(row));
  }
  if (has_exceptions) summary.add("Exceptions", {exceptions_in(group, names)}, Tone::bad);
  auto gaps = unjudged_memory_clauses(group.gpus.front());
  if (runs.left_out > 0) gaps.push_back(counted(runs.left_out, "case") + " that you did not select");
  add_software_rows(summary, runs, gaps);
  if (model.groups.size() > 1) {
    summary.add(
        "Other changes",
        {fmt::format("the GPUs had {} different changes of version, which are listed below", model.groups.size())},
        Tone::open);
  }
  summary.next = advice_on_model(model, tally);
  return summary.redacted(names.redactor(&runs.before, &runs.after));
}

}  // namespace

std::vector<Summary> fleet_summaries(const FleetComparison& fleet, const GpuNames& names) {
  std::vector<Summary> summaries;
  if (fleet.models.size() != 1 || fleet.models.front().verdict.status() != fleet.verdict.status()) {
    summaries.push_back(
        {.status = fleet.verdict.status(), .subject = "a fleet of " + counted(fleet.models.size(), "GPU model")});
    summaries.back().add("Verdict", clauses_of(fleet.verdict), tone_of(fleet.verdict.status()));
  }
  auto models = map_to_vector(fleet.models, [&](const ModelVerdict& model) { return model_summary(model, names); });
  std::ranges::stable_sort(models, std::greater(), &Summary::status);
  summaries.insert(summaries.end(), models.begin(), models.end());
  // Advice for one model would contradict a fleet that has no verdict because whole runs are missing.
  for (auto& one : summaries) {
    if (one.status == VerdictStatus::pass && !fleet.absent.empty())
      one.next = "Do not decide yet. Obtain the missing runs, and compare again.";
    if (fleet.verdict.has(ReasonKind::same_run)) one.next = "Name two different fleets.";
  }
  return summaries;
}

}  // namespace gpuqual
