#include "report/case_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "report/cell_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t small_run_cases = 40;

using CaseRows = std::vector<CaseInRun>;

/// Names the metric with the error, since the error norms differ in scale.
std::string named_error(const CaseResult& row) {
  return row.error().value_or(0) == 0 ? scientific(row.error())
                                      : fmt::format("{} {}", metric_text(row), scientific(row.error()));
}

struct ColumnRule {
  std::string_view heading;
  Detail detail;
  std::string (*cell)(const CaseInRun&);
  std::string_view meaning;
  bool numeric = true;
};

constexpr auto column_rules = std::to_array<ColumnRule>({
    {"case", Detail::least, [](const CaseInRun& f) { return f.result->id; }, "", false},
    {"outcome", Detail::least, [](const CaseInRun& f) { return outcome_text(*f.result); }, "", false},
    {"error", Detail::narrow, [](const CaseInRun& f) { return named_error(*f.result); },
     "the value of the check that came nearest to its tolerance"},
    {"tolerance", Detail::wide, [](const CaseInRun& f) { return scientific(f.result->limit()); }},
    {"time ms", Detail::least, [](const CaseInRun& f) { return time_text(*f.result); }},
    {"spread", Detail::wide, [](const CaseInRun& f) { return percent(f.result->spread, 1); },
     "slowest round minus fastest"},
    {"GB/s", Detail::least, [](const CaseInRun& f) { return decimal(f.result->gb_per_s); }},
    {"copy", Detail::least, [](const CaseInRun& f) { return percent(f.result->copy_share, 0); },
     "share of the GPU's copy bandwidth"},
    {"GFLOP/s", Detail::least, [](const CaseInRun& f) { return decimal(f.result->gflop_per_s); }},
    {"FMA", Detail::least,
     [](const CaseInRun& f) { return percent(f.result->fma_share, f.result->fma_share < 0.1 ? 1 : 0); },
     "share of the GPU's multiply-add rate in that precision"},
    {"vs CPU", Detail::least, speedup_text, "speed-up over the CPU baseline"},
    {"plan ms", Detail::all, [](const CaseInRun& f) { return decimal(f.result->plan_ms); }},
    {"upload ms", Detail::all, [](const CaseInRun& f) { return decimal(f.result->upload_ms); }},
    {"download ms", Detail::all, [](const CaseInRun& f) { return decimal(f.result->download_ms); }},
    {"data", Detail::least, [](const CaseInRun& f) { return mib(f.result->memory.data_bytes); },
     "MiB of the case's own buffers"},
    {"work", Detail::least, [](const CaseInRun& f) { return mib(f.result->memory.reported_bytes); },
     "MiB of work area that the library reports"},
    {"held", Detail::all, [](const CaseInRun& f) { return metered_text(*f.result, f.result->memory.held_bytes); },
     "MiB allocated when ready to launch, including the data"},
    {"peak", Detail::least,
     [](const CaseInRun& f) { return metered_text(*f.result, f.result->peak_beyond_data_bytes()); },
     "peak MiB beyond the data"},
});

CaseRows rows_to_show(const CaseResults& cases) {
  auto rows = with_cpu_baselines(cases);
  if (cases.size() > small_run_cases)
    std::erase_if(rows, [](const CaseInRun& one) { return !one.timed() && !one.result->went_wrong(); });
  return rows;
}

/// Adds a column's explanation to the legend, several to a line.
void explain_heading(Table& table, const ColumnRule& rule) {
  constexpr std::size_t line_length = 120;
  const auto sentence = fmt::format("{}: {}.", rule.heading, rule.meaning);
  if (table.legend.empty() || table.legend.back().size() + sentence.size() >= line_length) {
    table.legend.push_back(sentence);
  } else {
    table.legend.back().append(" ").append(sentence);
  }
}

}  // namespace

Table case_table(const CaseResults& cases, Detail detail, std::size_t max_rows) {
  auto rows = rows_to_show(cases);
  rows.resize(std::min(rows.size(), max_rows));
  if (rows.empty()) return {};

  Table table;
  for (const auto& rule : column_rules) {
    if (rule.detail > detail) continue;
    Column column{.heading = std::string(rule.heading),
                  .style = rule.numeric ? Column::Style::number : Column::Style::text};
    for (const auto& row : rows) column.cells.push_back(rule.cell(row));
    if (std::ranges::all_of(column.cells, &std::string::empty)) continue;
    table.columns.push_back(std::move(column));
    if (!rule.meaning.empty()) explain_heading(table, rule);
  }
  Marks marks;
  for (const auto& row : rows) marks.note(row);
  marks.explain(table.legend);
  if (rows.size() < cases.size()) {
    table.legend.push_back(fmt::format("results.csv has {}.", counted(cases.size() - rows.size(), "more case")));
  }
  return table;
}

}  // namespace gpuqual
