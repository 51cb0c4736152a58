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

}  // namespace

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
