#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/run_result.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/verdict.hpp"
#include "report/cell_text.hpp"
#include "report/site/pages.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Style = Column::Style;

/// True if the comparison's verdict belongs in the run's row. A joined comparison's belongs to all its later runs, but
/// a FAIL is left to any of its parts that fails too. A part's NO VERDICT is left out, since other runs may fill its
/// gaps.
bool counts_for(const RunSet& run_set, const Upgrade& upgrade, std::size_t run) {
  const auto status_of = [](const Upgrade& one) { return one.comparison.verdict.status(); };
  if (!upgrade.is_joined()) {
    return upgrade.after == run &&
           (status_of(upgrade) != VerdictStatus::no_verdict || joined_upgrade_with(run_set, upgrade) == nullptr);
  }
  return upgrade.joined_after.contains(run) &&
         (status_of(upgrade) != VerdictStatus::fail || std::ranges::none_of(run_set.upgrades, [&](const Upgrade& one) {
            return upgrade.includes(one) && status_of(one) == VerdictStatus::fail;
          }));
}

/// Returns the worst verdict of a run's comparisons with earlier runs, and the earlier runs that gave that verdict.
std::pair<VerdictStatus, std::set<std::size_t>> verdict_as_upgrade(const RunSet& run_set, std::size_t run) {
  auto worst = VerdictStatus::pass;
  std::set<std::size_t> against;
  for (const auto& upgrade : run_set.upgrades) {
    if (!counts_for(run_set, upgrade, run)) continue;
    const auto status = upgrade.comparison.verdict.status();
    if (status > worst) {
      worst = status;
      against.clear();
    }
    if (status != worst) continue;
    against.insert(upgrade.before);
    against.insert(upgrade.joined_before.begin(), upgrade.joined_before.end());
  }
  return {worst, against};
}

/// Summarises all verdicts, for a table too long to be seen without scrolling.
Paragraph verdict_summary(const Contents& contents) {
  const auto& run_set = contents.run_set;
  std::map<std::string, std::set<std::size_t>> not_passed;
  auto worst = VerdictStatus::pass;
  for (std::size_t run = 0; run < run_set.runs.size(); ++run) {
    for (const auto& [status, role] : {std::pair(contents.texts[run].verdict.status, ""),
                                       {verdict_as_upgrade(run_set, run).first, " as an upgrade"}}) {
      if (status != VerdictStatus::pass) not_passed[std::string(word_for(status)) + role].insert(run);
      worst = std::max(worst, status);
    }
  }
  auto text = fmt::format("{} runs{}.", run_set.runs.size(), not_passed.empty() ? ", which all pass" : "");
  for (const auto& [label, runs] : not_passed) text += fmt::format(" {}: {}.", label, runs_named(contents.names, runs));
  return {text, tone_of(worst)};
}

void add_run_row(Table& table, const Contents& contents, std::size_t index) {
  const auto& run = *contents.run_set.runs[index];
  const auto counts = count_outcomes(run.cases);
  auto column = table.columns.begin();
  const auto add = [&](std::string text, Tone tone = Tone::plain, Link link = {}) {
    column++->add(std::move(text), tone, std::move(link));
  };
  add(contents.names.size() == 1 ? "" : contents.names[index].number);
  add(contents.names[index].label);
  add(contents.names[index].gpu);
  const auto own_status = contents.texts[index].verdict.status;
  add(std::string(word_for(own_status)), tone_of(own_status), page_link(run_page_name));
  const auto [status, against] = verdict_as_upgrade(contents.run_set, index);
  if (against.empty()) {
    add("");
  } else {
    add(fmt::format("{} vs {}", word_for(status), runs_named(contents.names, against)), tone_of(status),
        page_link(upgrade_page_name));
  }
  add(contents.names[index].release);
  add(run.machine.gpu.driver);
  add(fmt::format("{} of {}", grouped(counts.checked), grouped(counts.asked)));
  add(grouped(counts.failed + counts.errors), counts.failed + counts.errors > 0 ? Tone::bad : Tone::plain);
  for (const auto count : {counts.known, counts.skipped, counts.timed}) add(grouped(count));
  add(day_of(run));
}

}  // namespace

Section versions_section(const Contents& contents) {
  Table table{.columns = {{"run", Style::number},
                          {"label"},
                          {"GPU"},
                          {"verdict"},
                          {"as an upgrade"},
                          {"libraries", Style::prose},
                          {"driver"}}};
  for (const auto* heading : {"checked", "failed", "known", "skipped", "timed"})
    table.columns.push_back({heading, Style::number});
  table.columns.push_back({"date"});
  std::map<std::string, std::set<std::size_t>> caveats;
  for (std::size_t run = 0; run < contents.names.size(); ++run) {
    add_run_row(table, contents, run);
    const auto& verdict = contents.texts[run];
    if (!verdict.caveats.empty()) caveats[fmt::format("{}", fmt::join(verdict.caveats, "; "))].insert(run);
  }
  table.drop_blank_columns();
  for (const auto& [text, runs] : caveats) {
    const auto which =
        runs.size() == contents.names.size() ? "Every run" : capitalised(runs_named(contents.names, runs));
    table.legend.push_back(fmt::format("{}: {}.", which, text));
  }
  constexpr std::size_t in_view = 6;
  Section section{.title = "Runs and versions"};
  if (contents.names.size() > in_view) section.blocks.emplace_back(verdict_summary(contents));
  section.blocks.emplace_back(std::move(table));
  return section;
}

}  // namespace gpuqual
