#include "report/fleet/fleet_view.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/finding_text.hpp"
#include "report/site/names.hpp"
#include "report/summary/failures.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Style = Column::Style;

constexpr std::array outlier_kinds{OutlierKind::wrong, OutlierKind::failed, OutlierKind::incomplete,
                                   OutlierKind::slower};
constexpr std::array<std::string_view, outlier_kinds.size()> outlier_names{"wrong", "failed", "incomplete", "slower"};

std::size_t count_with(const PeerGroup& peers, OutlierKind kind) {
  return count_where(peers.gpus,
                     [&](const GpuStatus& gpu) { return !gpu.outliers.empty() && gpu.outliers.front().kind == kind; });
}

std::string_view name_of(OutlierKind kind) { return outlier_names.at(static_cast<std::size_t>(kind)); }

Tone tone_of(OutlierKind kind) { return kind == OutlierKind::incomplete ? Tone::open : Tone::bad; }

std::string outlier_detail(const Outlier& one) {
  if (one.reason) return reason_text(*one.reason);
  if (one.kind != OutlierKind::slower) return one.subject == nullptr ? "" : one.subject->reason;
  return fmt::format("{} against its peers{}", change_text(one.ratio),
                     one.subject == nullptr ? " in the median case" : "");
}

/// Returns a summary with only its status and its subject, which counts the GPUs.
Summary fleet_headline(const Fleet& fleet) {
  std::size_t runs = 0;
  std::set<std::string> gpus;
  std::size_t failing_groups = 0;
  for (const auto& peers : fleet.groups) {
    runs += peers.gpus.size();
    for (const auto& gpu : peers.gpus) gpus.insert(gpu_identity(*gpu.run));
    failing_groups += peers.faults.empty() ? 0U : 1U;
  }
  std::vector<std::string> clauses;
  auto status = VerdictStatus::pass;
  const auto add = [&](std::size_t count, const std::string& clause, VerdictStatus its_status) {
    if (count == 0) return;
    clauses.push_back(clause);
    status = std::max(status, its_status);
  };
  add(failing_groups, fmt::format("most GPUs have the same failure in {}", counted(failing_groups, "group")),
      VerdictStatus::fail);
  for (const auto kind : outlier_kinds) {
    std::size_t count = 0;
    for (const auto& peers : fleet.groups) count += count_with(peers, kind);
    add(count, fmt::format("{} {}", count, name_of(kind)),
        kind == OutlierKind::incomplete ? VerdictStatus::no_verdict : VerdictStatus::fail);
  }
  if (clauses.empty()) clauses.emplace_back("none fails, and none stands out from its peers");
  add(fleet.absent.size(), fmt::format("{} more never reported", fleet.absent.size()), VerdictStatus::no_verdict);
  const auto repeats = runs > gpus.size() ? counted(runs, "run") + " of " : "";
  return {status, fmt::format("{}{} in {}: {}", repeats, counted(gpus.size(), "GPU"),
                              counted(fleet.groups.size(), "group"), fmt::join(clauses, "; "))};
}

constexpr std::size_t max_named_gpus = 8;

void add_shared_failure_rows(Summary& summary, const Fleet& fleet, const GpuNames& names) {
  for (const auto& peers : fleet.groups) {
    if (peers.faults.empty()) continue;
    const auto cases = map_to_vector(peers.faults, &VersionFault::subject);
    const auto& run = *peers.typical;
    summary.add("Software",
                {names.text(run, fmt::format("{} on most GPUs with {} ({})",
                                             count_with_verb(cases.size(), "case fails", "cases fail"),
                                             run_subject(run), symptom_counts(cases)))},
                Tone::bad);
  }
}

/// Names the GPUs whose worst outlier is of that kind, and says what is wrong if there is only one.
void add_outlier_row(Summary& summary, const Fleet& fleet, const GpuNames& names, OutlierKind kind) {
  std::vector<const GpuStatus*> gpus;
  for (const auto& peers : fleet.groups) {
    for (const auto& gpu : peers.gpus) {
      if (!gpu.outliers.empty() && gpu.outliers.front().kind == kind) gpus.push_back(&gpu);
    }
  }
  if (gpus.empty()) return;
  auto text = some_of(map_to_vector(gpus, [&](const GpuStatus* gpu) { return names.of(*gpu->run); }), max_named_gpus);
  if (gpus.size() == 1) text += fmt::format(" ({})", outlier_text(*gpus.front(), names));
  summary.add(capitalised(std::string(name_of(kind))), {text}, tone_of(kind));
}

std::string fleet_advice(const Fleet& fleet) {
  const auto any = [&](OutlierKind kind) {
    return std::ranges::any_of(fleet.groups, [&](const PeerGroup& peers) { return count_with(peers, kind) > 0; });
  };
  Clauses steps;
  if (std::ranges::any_of(fleet.groups, [](const PeerGroup& peers) { return !peers.faults.empty(); }))
    steps.emplace_back("A failure that most GPUs share points to the driver or a library, and not to the hardware.");
  if (any(OutlierKind::wrong) || any(OutlierKind::failed))
    steps.emplace_back("Take the GPUs that are wrong or failed out of service, and test them again.");
  if (any(OutlierKind::slower)) steps.emplace_back("Check the clocks, power limit and cooling of the slower GPUs.");
  if (any(OutlierKind::incomplete) || !fleet.absent.empty())
    steps.emplace_back("Run again where a run is missing or incomplete.");
  if (steps.empty()) return "Keep these runs as the baseline for the next upgrade.";
  return fmt::format("{}", fmt::join(steps, " "));
}

/// Lists the versions of the driver, the libraries under test and gpuqual.
std::string versions_of(const RunResult& run) {
  auto parts = libraries_of(run);
  if (!run.machine.gpu.driver.empty()) parts.insert(parts.begin(), "driver " + run.machine.gpu.driver);
  parts.push_back("gpuqual " + run.machine.build.revision);
  return fmt::format("{}", fmt::join(parts, ", "));
}

Table group_table(const Fleet& fleet, const GpuNames& names) {
  Table table{.columns = {{"group", Style::number}, {"GPU"}, {"cases", Style::number}, {"GPUs", Style::number}}};
  for (const auto name : outlier_names) table.columns.push_back({std::string(name), Style::number});
  table.columns.insert(table.columns.end(), {{"versions", Style::prose}, {"too few GPUs to compare", Style::prose}});
  for (const auto& peers : fleet.groups) {
    const auto& run = *peers.typical;
    auto column = table.columns.begin();
    for (const auto& text :
         {std::to_string(table.rows() + 1), model_of(run), grouped(run.cases.size()), grouped(peers.gpus.size())})
      column++->add(text);
    for (const auto kind : outlier_kinds) {
      const auto count = count_with(peers, kind);
      column++->add(count > 0 ? grouped(count) : "", count > 0 ? tone_of(kind) : Tone::plain);
    }
    column++->add(names.text(run, versions_of(run)));
    std::vector<std::string> few;
    for (const auto& gpu : peers.gpus) {
      if (peers.gpus.size() < min_peers) few.push_back(names.of(*gpu.run));
    }
    column->add(some_of(few, min_peers));
  }
  table.drop_blank_columns();
  table.legend = names.explanation();
  return table;
}

/// Keeps the first `most` rows.
Table cut(Table table, std::size_t most, std::string_view where_all_are) {
  if (table.rows() <= most) return table;
  table.legend.push_back(fmt::format("And {} more. {}", grouped(table.rows() - most), where_all_are));
  for (auto& column : table.columns) column.cells.resize(most);
  return table;
}

Table fault_table(const Fleet& fleet, const GpuNames& names) {
  Table table{.columns = {{"group", Style::number}, {"case", Style::id}, {"GPUs"}, {"what went wrong", Style::prose}}};
  for (std::size_t group = 0; group < fleet.groups.size(); ++group) {
    for (const auto& fault : fleet.groups[group].faults) {
      table.columns[0].add(std::to_string(group + 1));
      table.columns[1].add(fault.subject->id);
      table.columns[2].add(fmt::format("{} of {}", fault.gpus, fleet.groups[group].gpus.size()));
      table.columns[3].add(leading_clauses(names.text(*fault.example, fault.subject->reason)), Tone::bad);
    }
  }
  return table;
}

Table outlier_table(const Fleet& fleet, const GpuNames& names) {
  std::vector<std::pair<const GpuStatus*, std::size_t>> outliers;
  for (std::size_t group = 0; group < fleet.groups.size(); ++group) {
    for (const auto& gpu : fleet.groups[group].gpus) {
      if (!gpu.outliers.empty()) outliers.emplace_back(&gpu, group + 1);
    }
  }
  std::ranges::stable_sort(outliers, {}, [](const auto& one) {
    const auto& worst = one.first->outliers.front();
    return std::pair(worst.kind, -worst.ratio);
  });
  Table table{.columns = {{"GPU"}, {"group", Style::number}, {"status"}, {"detail", Style::prose}}};
  for (const auto& [gpu, group] : outliers) {
    table.columns[0].add(names.of(*gpu->run));
    table.columns[1].add(std::to_string(group));
    table.columns[2].add(std::string(name_of(gpu->outliers.front().kind)), tone_of(gpu->outliers.front().kind));
    table.columns[3].add(outlier_text(*gpu, names));
  }
  return table;
}

}  // namespace

GpuNames gpu_names(const Fleet& fleet, Privacy privacy) {
  RunList runs;
  for (const auto& peers : fleet.groups) std::ranges::transform(peers.gpus, std::back_inserter(runs), &GpuStatus::run);
  return {privacy, runs, fleet.absent};
}

std::string_view status_text(const GpuStatus& gpu, const PeerGroup& peers) {
  if (!gpu.outliers.empty()) return name_of(gpu.outliers.front().kind);
  if (!peers.faults.empty()) return "on a failing stack";
  return peers.gpus.size() < min_peers ? "too few peers" : "like its peers";
}

std::string outlier_text(const GpuStatus& gpu, const GpuNames& names) {
  if (gpu.outliers.empty()) return {};
  const auto& first = gpu.outliers.front();
  const bool of_case = first.subject != nullptr;
  const auto detail = leading_clauses(names.text(*gpu.run, outlier_detail(first)));
  const auto others =
      count_where(gpu.outliers, [&](const Outlier& one) { return &one != &first && one.subject != nullptr; });
  return (of_case ? fmt::format("{}: {}", first.subject->id, detail) : detail) +
         (others > 0 ? fmt::format("; {}{} out", counted(others, of_case ? "more case" : "case"),
                                   others == 1 ? " stands" : " stand")
                     : "");
}

Summary fleet_summary(const Fleet& fleet, const GpuNames& names) {
  auto summary = fleet_headline(fleet);
  add_shared_failure_rows(summary, fleet, names);
  for (const auto kind : outlier_kinds) add_outlier_row(summary, fleet, names, kind);
  const auto absent = map_to_vector(fleet.absent, [&](const MissingRun& one) { return names.of(one); });
  if (!absent.empty()) summary.add("No report", {some_of(absent, max_named_gpus)}, Tone::open);
  std::size_t alone = 0;
  for (const auto& peers : fleet.groups) alone += peers.gpus.size() < min_peers ? peers.gpus.size() : 0;
  if (alone > 0) summary.add("Not compared", {counted(alone, "GPU") + " with too few peers"});
  summary.next = fleet_advice(fleet);
  return summary;
}

std::vector<Section> fleet_sections(const Fleet& fleet, const GpuNames& names, std::size_t most) {
  constexpr std::string_view in_fleet_csv = "fleet.csv has every GPU.";
  std::vector<Section> sections{{.blocks = {fleet_summary(fleet, names)}}};
  const auto add = [&](const char* title, Table table) {
    if (table.rows() > 0) sections.push_back({.title = title, .blocks = {std::move(table)}});
  };
  add("Failures that most GPUs of a group share", cut(fault_table(fleet, names), most, "results.csv has every case."));
  add("GPUs that stand out", cut(outlier_table(fleet, names), most, in_fleet_csv));
  const auto absent = map_to_vector(fleet.absent, [&](const MissingRun& one) { return names.of(one); });
  if (absent.size() > max_named_gpus)
    sections.push_back({.title = "Never reported", .blocks = {Paragraph{some_of(absent, most)}}});
  add("Groups of peers", cut(group_table(fleet, names), most, in_fleet_csv));
  return sections;
}

Gallery fleet_plots(const Fleet& fleet) {
  Gallery gallery;
  for (std::size_t group = 0; group < fleet.groups.size(); ++group) {
    const auto& peers = fleet.groups[group];
    std::vector<std::pair<double, bool>> ratios;
    for (const auto& gpu : peers.gpus) {
      if (gpu.time_ratio) ratios.emplace_back(*gpu.time_ratio, !gpu.outliers.empty());
    }
    if (ratios.empty()) continue;
    std::ranges::sort(ratios);
    Scatter scatter{
        .heading = {fmt::format("Group {}: each GPU relative to its peers", group + 1), model_of(*peers.typical)},
        .x = {"GPUs, the fastest first", false},
        .y = {"time of its median case, peers = 1"},
        .series = {{.name = "like its peers", .marker = Marker::circle},
                   {.name = "stands out", .marker = Marker::cross}},
        .level_name = "median"};
    double rank = 0;
    for (const auto& [ratio, outliers] : ratios)
      scatter.series[outliers ? 1 : 0].points.push_back({.x = ++rank, .y = ratio});
    std::erase_if(scatter.series, [](const auto& series) { return series.points.empty(); });
    gallery.plots.push_back(draw(scatter));
    gallery.plots.back().name = fmt::format("fleet-{}", group + 1);
  }
  return gallery;
}

}  // namespace gpuqual
