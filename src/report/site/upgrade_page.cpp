#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/ranges.hpp"
#include "report/comparison_page.hpp"
#include "report/site/pages.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t max_listed = 20;

void add_change_plot(Gallery& gallery, const Contents& contents, const Upgrade& upgrade, Measure measure) {
  const bool planning = measure == Measure::planning;
  Scatter scatter{
      .heading = {planning ? "Planning, after / before" : "Time, after / before", upgrade_title(contents, upgrade)},
      .x = {planning ? "planning before, ms" : "time before, ms"},
      .y = {"after / before"},
      .series = {{"no finding", Marker::dot},
                 {"slower", Marker::triangle},
                 {"faster", Marker::wedge},
                 {"inconclusive", Marker::diamond}},
      .level_name = "no change"};
  for (const auto& change : upgrade.comparison.times) {
    if (change.measure != measure || !change.ratio) continue;
    scatter.series.at(static_cast<std::size_t>(change.trend))
        .points.push_back({.x = change.before_ms, .y = *change.ratio, .id = change.subject->id});
  }
  if (scatter.points() == 0) return;
  auto plot = draw(scatter);
  plot.name = fmt::format("upgrade-{}-{}-{}", upgrade.before + 1, upgrade.after + 1, name_of(measure));
  plot.caption = "Each point is a case, and lower is better. A change within its noise or threshold is not reported.";
  gallery.plots.push_back(std::move(plot));
}

std::vector<Section> upgrade_sections(const Contents& contents, const Upgrade& upgrade) {
  const RepeatCommand usual{.head = "gpuqual run --against BASELINE", .tail = contents.texts[upgrade.after].flags};
  auto sections = sections_of(
      ComparisonText(upgrade.comparison, contents.repeat.value_or(usual), contents.run_set.privacy), max_listed);
  Gallery gallery;
  for (const auto measure : {Measure::execution, Measure::planning})
    add_change_plot(gallery, contents, upgrade, measure);
  sections.front().title =
      fmt::format("Run {} to run {} · {}", upgrade.before + 1, upgrade.after + 1, upgrade_title(contents, upgrade));
  sections.front().blocks.emplace_back(std::move(gallery));
  return sections;
}

/// Plots the history of the GPU cases whose time changed most.
Gallery largest_changes(const Contents& contents) {
  constexpr std::size_t most = 6;
  std::vector<std::pair<double, const CaseAcrossRuns*>> changed;
  for (const auto& one : contents.run_set.cases) {
    double largest = 0;
    for (const auto& change : one.changes) {
      if (is_change_in(change, Cost::time)) largest = std::max(largest, std::abs(std::log(change.ratio.value_or(1))));
    }
    if (largest > 0 && one.on_gpu) changed.emplace_back(-largest, &one);
  }
  std::ranges::sort(changed);
  changed.resize(std::min(changed.size(), most));
  Gallery gallery;
  for (const auto& [size, one] : changed) {
    if (auto plot = history_plot(contents, *one, Cost::time)) gallery.plots.push_back(std::move(*plot));
  }
  return gallery;
}

}  // namespace

std::string upgrade_title(const Contents& contents, const Upgrade& upgrade) {
  const auto& before = contents.names[upgrade.before];
  const auto& after = contents.names[upgrade.after];
  if (before.gpu != after.gpu) return fmt::format("{} to {}", before.gpu, after.gpu);
  if (before.change == after.change) return after.gpu + ": same versions";
  return fmt::format("{}: {} to {}", after.gpu, before.change, after.change);
}

Page upgrade_page(const Contents& contents) {
  const auto* title = contents.repeat ? "Comparison" : "Upgrades";
  Page page{.name = upgrade_page_name, .label = title, .title = title};
  if (!contents.repeat) {
    constexpr const char* method =
        "Each run is compared with the latest earlier ones that have its cases, on the same model of GPU, and with "
        "the default thresholds of gpuqual compare. An upgrade can fail although both of its runs pass.";
    page.sections.push_back({.blocks = {Paragraph{method}}});
  }
  for (const auto& upgrade : contents.run_set.upgrades)
    std::ranges::move(upgrade_sections(contents, upgrade), std::back_inserter(page.sections));
  page.sections.push_back({.title = "The largest changes", .blocks = {largest_changes(contents)}});
  return page;
}

}  // namespace gpuqual
