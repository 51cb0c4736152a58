#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "analysis/compare/decision.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_set/history.hpp"
#include "report/comparison_page.hpp"
#include "report/site/answer.hpp"
#include "report/site/pages.hpp"
#include "results/flags.hpp"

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
                 {"unclear", Marker::diamond}},
      .level_name = "no change"};
  for (const auto& change : upgrade.comparison.times) {
    if (change.measure != measure || !change.ratio) continue;
    scatter.series.at(static_cast<std::size_t>(change.trend))
        .points.push_back({.x = change.before_ms, .y = *change.ratio, .id = change.subject->id});
  }
  if (scatter.points() == 0) return;
  auto plot = draw(scatter);
  plot.name = fmt::format("upgrade-{}-{}-{}{}", upgrade.before + 1, upgrade.after + 1, name_of(measure),
                          upgrade.is_joined() ? "-joined" : "");
  plot.caption =
      "Each point is a case, and lower is better. A point far from 1 is no finding if the change is within its noise "
      "or threshold, or is a fraction of a millisecond of planning.";
  gallery.plots.push_back(std::move(plot));
}

std::vector<Section> upgrade_sections(const Contents& contents, const Upgrade& upgrade) {
  auto sections = sections_of(upgrade_text(contents, upgrade), max_listed);
  Gallery gallery;
  for (const auto measure : {Measure::execution, Measure::planning})
    add_change_plot(gallery, contents, upgrade, measure);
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
  // The plots share one caption.
  for (std::size_t index = 1; index < gallery.plots.size(); ++index) gallery.plots[index].caption.clear();
  return gallery;
}

/// Says by which thresholds and accept files an upgrade to the run was judged.
Row criteria_row(const ReportOptions& options, const RunSettings& later) {
  constexpr std::string_view defaults = "3%, but 25% for planning and host work, and 100% for CPU baselines";
  const auto& thresholds = options.thresholds_for(later);
  auto text = thresholds.empty() ? fmt::format("the defaults: {}", defaults)
                                 : fmt::format("{}{}; where those do not apply, {}", fmt::join(thresholds, ", "),
                                               options.thresholds.empty() ? ", as in the later run" : "", defaults);
  if (options.accept_files.empty() && !later.accept_files.empty()) {
    const auto was_read = [&](const std::string& file) { return options.entries_by_file.contains(file); };
    text += std::ranges::all_of(later.accept_files, was_read)
                ? "; with the later run's --accept file"
                : "; without an --accept file of the later run, which could not be read";
  }
  if (later.allow_skips.value_or(false)) text += "; with --allow-skips";
  return {"Thresholds", text};
}

/// Returns text such as "Run 1 to run 2" or "Runs 1-3 to run 4".
std::string runs_of(const Upgrade& upgrade) {
  const auto side = [](std::size_t run, const std::set<std::size_t>& joined) {
    return joined.size() > 1 ? "runs " + run_numbers(joined, 0) : fmt::format("run {}", run + 1);
  };
  return capitalised(side(upgrade.before, upgrade.joined_before) + " to " + side(upgrade.after, upgrade.joined_after));
}

/// Returns the upgrades that the recommendations rest on, and then the others, the latest first on each GPU model.
std::vector<const Upgrade*> upgrades_by_interest(const RunSet& run_set) {
  std::vector<const Upgrade*> all;
  const auto add = [&](const Upgrade& one) {
    if (std::ranges::count(all, &one) == 0) all.push_back(&one);
  };
  for (const auto* advice : in_reading_order(run_set)) {
    for (const auto* stack : {&advice->main_stack(), &advice->stacks.back()}) {
      if (stack->upgrade) add(run_set.upgrades[*stack->upgrade]);
    }
  }
  for (auto index = run_set.upgrades.size(); index-- > 0;) add(run_set.upgrades[index]);
  return all;
}

}  // namespace

ComparisonText upgrade_text(const Contents& contents, const Upgrade& upgrade) {
  const auto& run_set = contents.run_set;
  if (contents.repeat) return {upgrade.comparison, *contents.repeat, run_set.privacy};
  const auto& later = run_set.runs[upgrade.after]->settings;
  const auto judging = comparison_flags({.thresholds = run_set.options.thresholds_for(later)});
  ComparisonText worded(
      upgrade.comparison,
      {.head = "gpuqual run --against BASELINE", .tail = contents.texts[upgrade.after].flags + judging},
      run_set.privacy);
  auto& summary = worded.summary;
  if (run_set.upgrades.size() > 1) summary.subject = fmt::format("{} · {}", runs_of(upgrade), summary.subject);
  auto& criteria = summary.rows.emplace_back(criteria_row(run_set.options, later));
  const auto has_other_criteria = [&](std::size_t run) {
    return criteria_row(run_set.options, run_set.runs[run]->settings).text != criteria.text;
  };
  if (std::ranges::any_of(upgrade.joined_after, has_other_criteria))
    criteria.text = "for each case, the thresholds and accept file of the later run that has it";
  if (run_set.fleet) summary.add("Fleet", {"this compares two single GPUs; gpuqual compare judges two whole fleets"});
  if (const auto* joined = joined_upgrade_with(run_set, upgrade)) {
    summary.next =
        fmt::format("This compares only two of the runs of these versions. The section \"{}\" judges the upgrade.",
                    runs_of(*joined));
    return worded;
  }
  // No page may say "go ahead" with a stack that the overview advises against.
  const auto decision = decision_on(upgrade.comparison);
  if (decision == Decision::adopt || decision == Decision::adopt_if_tolerable) {
    if (const auto objection = objection_text(run_set, contents.names, upgrade.after); !objection.empty())
      summary.next = "The later version is not recommended, for a reason beyond this comparison. " + objection;
  }
  return worded;
}

std::vector<std::string> unused_criteria_notes(const RunSet& run_set) {
  auto notes = map_to_vector(run_set.unused_acceptances, [](const std::string& origin) {
    return origin + ": this entry matches no finding of any upgrade.";
  });
  for (const auto& text : run_set.unmatched_thresholds)
    notes.push_back(fmt::format("--threshold {} matches no case of any upgrade.", text));
  return notes;
}

std::string upgrade_title(const Contents& contents, const Upgrade& upgrade) {
  const auto& before = contents.names[upgrade.before];
  const auto& after = contents.names[upgrade.after];
  if (before.gpu != after.gpu) return fmt::format("{} to {}", before.gpu, after.gpu);
  if (before.change == after.change) return after.gpu + ": same versions";
  return fmt::format("{}: {} to {}", after.gpu, before.change, after.change);
}

Page upgrade_page(const Contents& contents) {
  const auto& run_set = contents.run_set;
  Page page{.name = upgrade_page_name, .label = contents.repeat ? "Comparison" : "Upgrades"};
  for (const auto* upgrade : upgrades_by_interest(run_set))
    std::ranges::move(upgrade_sections(contents, *upgrade), std::back_inserter(page.sections));
  page.sections.push_back({.title = "The largest changes", .blocks = {largest_changes(contents)}});
  if (contents.repeat) return page;
  Bullets notes{unused_criteria_notes(run_set)};
  const Redactor redactor(run_set.privacy, {});
  for (auto& note : notes.items) note = redactor.text(std::move(note));
  constexpr const char* method =
      "Each run is compared with the latest earlier ones that have its cases, on the same model of GPU. A later "
      "version is also compared with the one that it would replace. If a version has several runs, they are also "
      "joined into one, and that comparison decides. An upgrade can fail although both of its runs pass.";
  page.sections.push_back({.title = "How the runs were compared", .blocks = {Paragraph{method}, std::move(notes)}});
  return page;
}

}  // namespace gpuqual
