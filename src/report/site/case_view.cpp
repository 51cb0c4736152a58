#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/finding_text.hpp"
#include "report/site/columns.hpp"
#include "report/site/pages.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// Returns an empty table with a column of row names, and a column for each run.
Table by_run(const Contents& contents, std::string heading) {
  Table table{.columns = {{.heading = std::move(heading)}}};
  table.columns.reserve(contents.names.size() + 1);
  for (const auto& name : contents.names)
    table.columns.push_back({.heading = name.heading, .style = Column::Style::number, .subheading = name.versions});
  return table;
}

Table result_table(const Contents& contents, const CaseAcrossRuns& subject) {
  auto table = by_run(contents, "result");
  table.columns.front().add("outcome");
  Marks marks;
  for (std::size_t run = 0; run < subject.in_runs.size(); ++run) {
    const auto* one = subject.in_runs[run].result;
    table.columns[run + 1].add(one != nullptr ? outcome_text(*one) : "not in this run",
                               one != nullptr ? tone_of(*one) : Tone::faint);
    if (one != nullptr) marks.note(subject.in_runs[run]);
  }
  std::vector<std::string> cells(subject.in_runs.size());
  for (const auto& column : result_columns()) {
    std::ranges::transform(subject.in_runs, cells.begin(), [&](const CaseInRun& seen) {
      return seen.result != nullptr ? column.cell(seen) : std::string();
    });
    if (column.topic == Topic::error || std::ranges::all_of(cells, &std::string::empty)) continue;
    table.columns.front().add(std::string(column.heading));
    for (std::size_t run = 0; run < cells.size(); ++run) table.columns[run + 1].add(std::move(cells[run]));
  }
  marks.explain(table.legend);
  return table;
}

std::string check_text(const Check& check) {
  if (check.limit == 0 && check.value == 0) return "0";
  return scientific(check.value) + " of " + scientific(check.limit);
}

Table check_table(const Contents& contents, const CaseAcrossRuns& subject) {
  auto table = by_run(contents, "error, and its tolerance");
  auto& metrics = table.columns.front().cells;
  for (const auto& seen : subject.in_runs) {
    if (seen.result == nullptr) continue;
    for (const auto& check : seen.result->checks) {
      if (std::ranges::count(metrics, check.metric) == 0) metrics.push_back(check.metric);
    }
  }
  for (std::size_t run = 0; run < subject.in_runs.size(); ++run) {
    auto& column = table.columns[run + 1];
    column.cells.resize(metrics.size());
    column.tones.resize(metrics.size());
    if (subject.in_runs[run].result == nullptr) continue;
    for (const auto& check : subject.in_runs[run].result->checks) {
      const auto row = static_cast<std::size_t>(std::ranges::find(metrics, check.metric) - metrics.begin());
      column.cells[row] = check_text(check) + (passes(check) ? "" : ", exceeded");
      column.tones[row] = passes(check) ? Tone::plain : Tone::bad;
    }
  }
  return table;
}

/// Returns each distinct text with the names of the runs that have it, or with "" if all runs have it.
std::vector<std::pair<std::string, std::string>> by_text(const Contents& contents, const CaseAcrossRuns& subject,
                                                         const auto& text_of) {
  std::map<std::string, std::set<std::size_t>> runs;
  for (std::size_t run = 0; run < subject.in_runs.size(); ++run) {
    if (subject.in_runs[run].result != nullptr) runs[text_of(run)].insert(run);
  }
  return map_to_vector(runs, [&](const auto& entry) {
    return std::pair(entry.first, entry.second.size() == subject.in_runs.size()
                                      ? ""
                                      : capitalised(runs_named(contents.names, entry.second)));
  });
}

Bullets reasons_of(const Contents& contents, const CaseAcrossRuns& subject) {
  constexpr std::size_t max_bytes = 4000;
  Bullets reasons;
  const auto reason_in = [&](std::size_t run) {
    const auto& one = *subject.in_runs[run].result;
    return one.reason.empty() ? timing_gap(one) : one.reason;
  };
  for (const auto& [text, runs] : by_text(contents, subject, reason_in)) {
    if (!text.empty()) reasons.items.push_back(runs + (runs.empty() ? "" : ": ") + abridged(text, max_bytes));
  }
  return reasons;
}

Section command_section(const Contents& contents, const CaseAcrossRuns& subject) {
  Section section{.title = "To repeat it"};
  const auto commands = by_text(contents, subject, [&](std::size_t run) { return contents.texts[run].flags; });
  for (const auto& [flags, runs] : commands) {
    if (commands.size() > 1) section.blocks.emplace_back(Paragraph{runs + ":"});
    section.blocks.emplace_back(Command{fmt::format("gpuqual run {}{}", shell_quote(subject.id), flags)});
  }
  return section;
}

Section history_section(const Contents& contents, const CaseAcrossRuns& subject) {
  auto changes = map_to_vector(subject.changes, [&](const CaseChange& change) {
    return fmt::format("From {} to {}: {}{}.", runs_named(contents.names, {change.from}),
                       runs_named(contents.names, {change.to}), lower_case(title_of(change.kind)),
                       change.ratio ? ", " + change_text(*change.ratio) : "");
  });
  Gallery gallery;
  if (auto plot = history_plot(contents, subject, Cost::time)) gallery.plots.push_back(std::move(*plot));
  if (gallery.plots.empty() || has_change(subject, Cost::memory)) {
    if (auto plot = history_plot(contents, subject, Cost::memory)) gallery.plots.push_back(std::move(*plot));
  }
  Section section{.title = "History"};
  section.blocks.emplace_back(std::move(gallery));
  section.blocks.emplace_back(Bullets{std::move(changes)});
  return section;
}

}  // namespace

Page case_view(const Contents& contents, const CaseAcrossRuns& subject, std::span<const Cliff* const> cliffs) {
  Page page{.title = std::string(subject.id), .sections = {{.title = "Results"}, {.title = "Checks"}}};
  page.sections[0].blocks.emplace_back(result_table(contents, subject));
  page.sections[0].blocks.emplace_back(reasons_of(contents, subject));
  page.sections[1].blocks.emplace_back(check_table(contents, subject));
  page.sections.push_back(command_section(contents, subject));
  if (!cliffs.empty()) page.sections.push_back({.title = "Cliffs", .blocks = {cliff_table(contents, cliffs, false)}});
  page.sections.push_back(history_section(contents, subject));
  return page;
}

}  // namespace gpuqual
