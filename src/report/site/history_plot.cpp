#include "report/site/pages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/cell_text.hpp"
#include "report/finding_text.hpp"

namespace gpuqual {
namespace {

std::optional<RowChart::Row> row_of(const CaseAcrossRuns& subject, std::size_t run, Cost cost) {
  const auto& seen = subject.in_runs[run];
  if (seen.result == nullptr) return std::nullopt;
  const auto& one = *seen.result;
  // A run in which the case did not pass gets a row without a dot, which shows the outcome.
  if (!seen.passed()) return RowChart::Row{.value = -1, .text = outcome_text(one)};
  const auto peak = one.memory.peak_bytes;
  if (cost == Cost::time ? !one.time_ms : !peak) return std::nullopt;
  RowChart::Row row{
      .value = cost == Cost::time ? one.time_ms.value_or(0) : static_cast<double>(peak.value_or(0)) / (1 << 20),
      .text = cost == Cost::time ? time_text(one) : metered_text(one, peak)};
  for (const auto& change : subject.changes) {
    if (change.to != run || !is_change_in(change, cost)) continue;
    const bool worse = is_regression(change.kind);
    const auto amount = cost == Cost::time && change.ratio ? change_text(*change.ratio) + "," : "";
    row.text = fmt::format("{} {} {}", worse ? "▲" : "▼", amount, row.text);
    row.marker = worse ? Marker::triangle : Marker::wedge;
  }
  return row;
}

}  // namespace

bool is_change_in(const CaseChange& change, Cost cost) {
  if (cost == Cost::time) return change.kind == FindingKind::slower || change.kind == FindingKind::faster;
  return change.kind == FindingKind::memory || change.kind == FindingKind::less_memory;
}

bool has_change(const CaseAcrossRuns& subject, Cost cost) {
  return std::ranges::any_of(subject.changes, [&](const CaseChange& change) { return is_change_in(change, cost); });
}

std::optional<Plot> history_plot(const Contents& contents, const CaseAcrossRuns& subject, Cost cost) {
  RowChart chart{
      .heading = {cost == Cost::time ? "Time by version" : "Peak memory by version", std::string(subject.id)},
      .x = {.title = cost == Cost::time ? "time, ms" : "peak with the data, MiB", .logarithmic = false},
      .joined = true};
  std::size_t values = 0;
  for (std::size_t run = 0; run < contents.names.size(); ++run) {
    auto row = row_of(subject, run, cost);
    if (!row) continue;
    const auto& name = contents.names[run];
    if (chart.groups.empty() || chart.groups.back().title != name.gpu) chart.groups.push_back({.title = name.gpu});
    row->label = name.number + " · " + name.change;
    values += row->value >= 0 ? 1 : 0;
    chart.groups.back().rows.push_back(std::move(*row));
  }
  if (values < 2) return std::nullopt;
  auto plot = draw(chart);
  plot.name = fmt::format("history-{}-{}", name_of(cost), subject.id);
  if (has_change(subject, cost))
    plot.caption = "▲ and ▼ mark a change from the row above that a comparison would report.";
  return plot;
}

}  // namespace gpuqual
