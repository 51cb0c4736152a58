#include "report/fleet/fleet_verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "analysis/ranges.hpp"
#include "report/comparison_text.hpp"
#include "report/document.hpp"
#include "report/finding_text.hpp"
#include "report/report.hpp"
#include "report/site/web.hpp"
#include "report/summary/advice.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

GpuNames gpu_names(const FleetComparison& fleet, Privacy privacy) {
  RunList runs;
  for (const auto& model : fleet.models) {
    for (const auto& one : gpus_of(model)) runs.push_back(one.run);
  }
  return {privacy, runs, fleet.absent};
}

std::string compared_text(const ModelVerdict& model) {
  std::size_t compared = 0;
  std::set<std::size_t> cases;
  for (const auto& group : model.groups) {
    compared += group.gpus.size();
    for (const auto& gpu : group.gpus) cases.insert(gpu.compared);
  }
  auto text = fmt::format("{} of {} compared", compared,
                          counted(compared + model.missing.size() + model.new_gpus.size(), "GPU"));
  if (cases.empty()) return text;
  const auto least = cases.size() > 1 ? fmt::format("{} to ", *cases.begin()) : "";
  return fmt::format("{}, in {}{}", text, least, counted(*cases.rbegin(), "case"));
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
  summary.subject = comparison_subject(runs, fmt::format("{} x {}", group.gpus.size(), model.model));
  // The comparison of a single GPU has all the findings. In a larger group, the rows count those that most GPUs share.
  auto tally = tally_of(group.gpus.front());
  if (group.gpus.size() > 1) {
    tally.findings = map_to_vector(group.shared, [](const SharedFinding& one) { return &one.finding; });
    std::set<std::string_view> changed;
    for (const auto* one : tally.of_kinds({FindingKind::slower, FindingKind::faster, FindingKind::inconclusive}))
      changed.insert(one->id);
    const auto timed = runs.count(&CasePair::both_timed);
    tally.unchanged_times = timed - std::min(timed, changed.size());
  }
  Summary typical;
  add_tally_rows(typical, tally);
  for (auto& row : typical.rows) {
    if (group.gpus.size() > 1 && (!group.regressed.empty() || model.groups.size() > 1))
      row.text.insert(0, "on most GPUs, ");
    summary.rows.push_back(std::move(row));
  }
  if (group.gpus.size() > 1 && !group.regressed.empty()) {
    const auto exceptions = map_to_vector(group.regressed, [&](const GpuFindings& one) {
      std::set<FindingKind> kinds;
      for (const auto* finding : one.findings) kinds.insert(finding->kind);
      const auto what = kinds.empty() ? "its run failed" : listed(map_to_vector(kinds, words_for));
      return fmt::format("{} ({})", names.of(one.comparison->runs.after), what);
    });
    summary.add("Exceptions", {some_of(exceptions, 3)}, Tone::bad);
  }
  Clauses gaps;
  if (runs.left_out > 0) gaps.push_back(counted(runs.left_out, "case") + " that you did not select");
  add_software_rows(summary, runs, gaps);
  if (model.groups.size() > 1)
    summary.add(
        "Other changes",
        {fmt::format("the GPUs had {} different changes of version, which are listed below", model.groups.size())},
        Tone::open);
  auto verdict = group.gpus.size() == 1 && gpus_of(model).size() == 1 ? group.gpus.front().verdict : model.verdict;
  // The advice below rests on the findings of the largest group alone.
  if (model.groups.size() > 1 && verdict.status() == VerdictStatus::fail)
    verdict.add({.kind = ReasonKind::gpus_with_own_regressions});
  const bool only_some = group.gpus.size() > 1 && verdict.has(ReasonKind::gpus_with_own_regressions) &&
                         !verdict.has(ReasonKind::shared_regressions);
  summary.next = only_some ? "Examine the GPUs that failed. Most GPUs did not, so the cause may be in those machines."
                           : advice_on(verdict, tally, SoftwareChange(runs));
  return summary.redacted(names.redactor(&runs.before, &runs.after));
}

}  // namespace

VerdictText fleet_text(const FleetComparison& fleet) {
  auto text = regression_verdict_text(fleet.verdict);
  std::set<FindingKind> kinds;
  for (const auto& model : fleet.models) {
    for (const auto& group : model.groups) {
      for (const auto& one : group.shared) {
        if (is_regression(one.finding.kind) && one.finding.accepted.empty()) kinds.insert(one.finding.kind);
      }
      for (const auto& gpu : group.regressed) {
        for (const auto* one : gpu.findings) kinds.insert(one->kind);
      }
    }
  }
  if (!kinds.empty()) text.clauses.front() += fmt::format(" ({})", fmt::join(map_to_vector(kinds, words_for), ", "));
  if (fleet.models.size() == 1 && !fleet.verdict.passed())
    append(text.clauses, clauses_of(fleet.models.front().verdict.only(fleet.verdict.status())));
  const auto is_partial = [](const UpgradeGroup& group) { return group.gpus.front().runs.left_out > 0; };
  if (std::ranges::any_of(fleet.models,
                          [&](const auto& model) { return std::ranges::any_of(model.groups, is_partial); }))
    text.clauses.emplace_back("only the selected cases were compared");
  return text;
}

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

VerdictText model_text(const ModelVerdict& model, const GpuNames& names) {
  auto text = regression_verdict_text(model.verdict);
  text.subject = " for " + model.model;
  text.clauses.push_back(compared_text(model));
  if (model.groups.size() > 1) text.clauses.push_back(fmt::format("{} different version changes", model.groups.size()));
  if (auto change = model.groups.size() == 1 ? change_text(model.groups.front(), names) : ""; !change.empty()) {
    text.clauses.push_back(std::move(change));
  }
  return text;
}

VerdictText gpu_text(const GpuVerdict& gpu, const GpuNames& names) {
  if (gpu.comparison == nullptr) return regression_verdict_text(gpu.verdict).redacted(names.redactor(nullptr, gpu.run));
  return verdict_text(*gpu.comparison).redacted(names.redactor(&gpu.comparison->runs.before, gpu.run));
}

std::string change_text(const UpgradeGroup& group, const GpuNames& names) {
  const auto& runs = group.gpus.front().runs;
  const SoftwareChange change(runs);
  auto clauses = change.changed;
  if (clauses.empty() && !change.unchanged.empty()) clauses.push_back(change.name);
  append(clauses, change.caveats);
  return names.redactor(&runs.before, &runs.after).text(fmt::format("{}", fmt::join(clauses, "; ")));
}

std::vector<std::string> common_notes(const FleetComparison& fleet, const GpuNames& names) {
  std::vector<const Comparison*> gpus;
  for (const auto& model : fleet.models) {
    for (const auto& gpu : gpus_of(model)) {
      if (gpu.comparison != nullptr) gpus.push_back(gpu.comparison);
    }
  }
  if (gpus.empty()) return {};
  auto notes = notes_on(*gpus.front());
  for (const auto* gpu : gpus) {
    const auto own = notes_on(*gpu);
    std::erase_if(notes, [&](const std::string& note) { return std::ranges::count(own, note) == 0; });
  }
  const auto redactor = names.redactor(&gpus.front()->runs.before, &gpus.front()->runs.after);
  for (auto& note : notes) note = redactor.text(std::move(note));
  return notes;
}

std::vector<std::string> later_failures(const Comparison& gpu) {
  return clauses_of(gpu.runs.after.problems.only(VerdictStatus::fail));
}

std::string fleet_verdict_text(const FleetComparison& fleet, const Presentation& presentation) {
  constexpr std::size_t max_in_brief = 4;
  constexpr std::size_t max_listed = 32;
  constexpr std::size_t max_on_a_page = 1000;
  const auto format = presentation.format;
  const auto names =
      gpu_names(fleet, format == Format::terminal || format == Format::json ? Privacy::keep : presentation.privacy);
  if (format == Format::json) return fleet_verdict_json(fleet, names);
  if (format == Format::junit) return fleet_verdict_junit(fleet, names);
  if (format == Format::html) return plain_file(fleet_verdict_page(fleet, names, max_on_a_page));
  if (format == Format::terminal) {
    const auto most = presentation.verbosity == Verbosity::verbose ? max_on_a_page : max_in_brief;
    return terminal_report(fleet_verdict_page(fleet, names, most).sections, fleet_text(fleet), presentation);
  }
  return fitting_comment(max_listed,
                         [&](std::size_t most) { return markdown_of(fleet_verdict_page(fleet, names, most)); });
}

}  // namespace gpuqual
