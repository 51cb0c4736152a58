#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "analysis/run_set/other_library.hpp"
#include "analysis/run_set/sizes.hpp"
#include "report/cell_text.hpp"
#include "report/site/pages.hpp"
#include "suite/id_parts.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Style = Column::Style;

/// Formats a case's time or memory in the run where the cliff is highest.
std::string cost_text(const Cliff& cliff, const CaseAcrossRuns& one) {
  const auto& result = *one.in_runs[cliff.highest.run].result;
  return cliff.cost == Cost::time ? time_text(result) + " ms" : mib(result.memory.peak_bytes) + " MiB in all";
}

/// For an outsized work area, the data takes the place of the good size.
std::string good_cost_text(const Contents& /*contents*/, const Cliff& cliff) {
  if (cliff.good != nullptr) return cost_text(cliff, *cliff.good);
  return mib(cliff.poor->in_runs[cliff.highest.run].result->operand_bytes) + " MiB of data";
}

std::string good_id_text(const Contents& /*contents*/, const Cliff& cliff) {
  return std::string(cliff.good == nullptr ? "" : cliff.good->id);
}

std::string runs_text(const Contents& contents, const Cliff& cliff) {
  std::set<std::size_t> runs;
  for (const auto& height : cliff.heights) runs.insert(height.run);
  return run_numbers(runs, contents.names.size());
}

std::string cliff_factor_text(const Contents& /*contents*/, const Cliff& cliff) {
  const auto result_in_run = [&](const CaseAcrossRuns* one) { return one->in_runs[cliff.highest.run].result; };
  const auto quality = cliff.cost == Cost::time ? ratio_quality(*result_in_run(cliff.poor), *result_in_run(cliff.good))
                                                : RatioQuality::precise;
  const double factor = cliff.highest.factor;
  return (quality == RatioQuality::precise ? fmt::format("{:.1f}", factor) : ratio_text(factor, quality)) + "×";
}

std::string other_library_cell(const Contents& contents, const Cliff& cliff) {
  return other_library_text(*cliff.poor, other_library_for(contents.run_set, cliff), cliff.highest.run);
}

struct CliffColumn {
  GridData::Field field;
  std::string (*cell)(const Contents&, const Cliff&);
  bool in_brief = false;
  bool needs_several_runs = false;
};

constexpr auto cliff_columns = std::to_array<CliffColumn>({
    {{"in", Style::text}, [](const Contents&, const Cliff& c) { return std::string(name_of(c.cost)); }, true},
    {{"factor"}, cliff_factor_text, true},
    {{"good size", Style::id}, good_id_text, true},
    {{"its cost"}, [](const Contents&, const Cliff& c) { return cost_text(c, *c.poor); }},
    {{"good size's cost"}, good_cost_text},
    {{"other library", Style::text}, other_library_cell, true},
    {{"runs", Style::text}, runs_text, true, true},
    {{"highest in"}, [](const Contents&, const Cliff& c) { return std::to_string(c.highest.run + 1); }, false, true},
});

std::vector<const CliffColumn*> columns_for(const Contents& contents, bool brief) {
  std::vector<const CliffColumn*> columns;
  for (const auto& one : cliff_columns) {
    if (one.cell == other_library_cell && !contents.has_other_libraries) continue;
    if ((one.in_brief || !brief) && (!one.needs_several_runs || contents.names.size() > 1)) columns.push_back(&one);
  }
  return columns;
}

/// Returns the first part of the good size's id that differs from the poor size's id.
std::string difference_of(const Cliff& cliff) {
  const auto poor = split_id(cliff.poor->id);
  const auto good = split_id(cliff.good->id);
  const auto differing = std::ranges::mismatch(good, poor, {}, &IdPart::text, &IdPart::text).in1;
  return std::string(differing == good.end() ? cliff.good->id : differing->text);
}

}  // namespace

const CaseAcrossRuns* other_library_for(const RunSet& run_set, const Cliff& cliff) {
  return cliff.cost == Cost::time ? fastest_other_library(run_set, *cliff.poor, cliff.highest.run) : nullptr;
}

std::string other_library_text(const CaseAcrossRuns& subject, const CaseAcrossRuns* other, std::size_t run) {
  if (other == nullptr) return "";
  const auto& own = subject.in_runs[run];
  const auto& rival = other->in_runs[run];
  const auto ratio =
      ratio_text(own.undisturbed_ms() / rival.undisturbed_ms(), ratio_quality(*own.result, *rival.result));
  return fmt::format("{}, {}× as fast", implementation_name(*other), ratio);
}

Table cliff_table(const Contents& contents, std::span<const Cliff* const> cliffs, bool brief) {
  Table table{.columns = {{.heading = "case", .style = Style::id}}};
  for (const auto* cliff : cliffs)
    table.columns.front().add(std::string(cliff->poor->id), Tone::plain, case_link(cliff->poor->id));
  for (const auto* rule : columns_for(contents, brief)) {
    Column column{.heading = std::string(rule->field.heading), .style = rule->field.style};
    for (const auto* cliff : cliffs) {
      if (column.style == Style::id && cliff->good != nullptr) {
        column.add(difference_of(*cliff), Tone::plain, case_link(cliff->good->id));
      } else {
        column.add(rule->cell(contents, *cliff));
      }
    }
    table.columns.push_back(std::move(column));
  }
  const auto is_marked = [&](const Cliff* one) {
    return (cliff_factor_text(contents, *one) + other_library_cell(contents, *one)).find("≈") != std::string::npos;
  };
  if (std::ranges::any_of(cliffs, is_marked)) table.legend.emplace_back(rough_ratio_legend);
  if (std::ranges::count(cliffs, nullptr, &Cliff::good) > 0) {
    table.legend.push_back(fmt::format(
        "A cliff with no good size is a work area of at least {} times the data, and at least {}. Its factor "
        "is the peak divided by the data. A library's handle counts in neither.",
        outsized_factor, format_bytes(outsized_bytes)));
  }
  return table;
}

Page cliff_page(const Contents& contents) {
  constexpr std::size_t max_rows = 300;
  const auto& all = contents.cliffs;
  std::vector<const Cliff*> first(std::min(all.size(), max_rows));
  for (std::size_t index = 0; index < first.size(); ++index) first[index] = &all[index];
  auto excerpt = cliff_table(contents, first, false);
  // The legend belongs to the whole grid, which replaces the excerpt.
  auto legend = std::exchange(excerpt.legend, {});
  if (first.size() < all.size())
    excerpt.legend.push_back(fmt::format("cliffs.csv has {} more.", grouped(all.size() - first.size())));

  const auto method = fmt::format(
      "A cliff is a size whose time per element, or whose peak memory per element with the data, is at least {} times "
      "that of a good size nearby. The two cases differ in nothing else, and by at most an eighth on each axis. Only "
      "sizes that were measured count, so a nearer good size may exist. Padding changes the result of a transform.",
      cliff_factor);
  Section section{.blocks = {Paragraph{method}}};
  if (contents.names.size() > 1) {
    section.blocks.emplace_back(
        Paragraph{"The factor and the costs are those of the run in which the cliff is highest."});
  }
  if (std::ranges::any_of(contents.run_set.runs, [](const auto& run) { return run->settings.is_survey(); }))
    section.blocks.emplace_back(Paragraph{"The cliffs in time that a survey found rest on rough times."});
  if (contents.has_other_libraries) {
    section.blocks.emplace_back(
        Paragraph{"If the size cannot change, the other library may help. It is the fastest one timed at that size."});
  }
  if (all.empty()) {
    section.blocks.emplace_back(Paragraph{"None was found.", Tone::faint});
  } else {
    section.blocks.emplace_back(
        Grid{.part = cliff_page_name, .legend = std::move(legend), .excerpts = {std::move(excerpt)}});
  }
  return {.name = cliff_page_name, .label = "Cliffs", .title = "Cliffs", .sections = {std::move(section)}};
}

std::string cliff_grid(const Contents& contents) {
  const auto columns = columns_for(contents, false);
  GridData::Layout layout{.views = {{}},
                          .subsets = {{"every cliff", ""}, {"cliffs in time", "t"}, {"cliffs in memory", "m"}}};
  for (const auto* column : columns) {
    layout.views.front().columns.push_back(layout.columns.size());
    layout.columns.push_back(column->field);
  }
  GridData data(layout);
  std::vector<std::string> values(columns.size());
  for (const auto& cliff : contents.cliffs) {
    data.add_row(cliff.poor->id, cliff.cost == Cost::time ? "t" : "m");
    std::ranges::transform(columns, values.begin(), [&](const CliffColumn* one) { return one->cell(contents, cliff); });
    data.add_values(values);
  }
  return std::move(data).json();
}

}  // namespace gpuqual
