#include "report/comparison_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "report/machine_table.hpp"

namespace gpuqual {
namespace {

/// A reason can hold a crashed worker's last words.
std::string line_of(const Finding& finding) {
  constexpr std::size_t most_bytes = 400;
  const auto name = finding.id == whole_run_id ? "all cases together" : abridged(finding.id);
  return fmt::format("{}: {}", name, abridged(finding.detail, most_bytes));
}

std::string heading_of(const Finding& finding) {
  const auto title = title_of(finding.kind);
  if (!finding.accepted.empty()) return fmt::format("Accepted: {} ({})", lower_case(title), abridged(finding.accepted));
  return finding.context.empty() ? std::string(title) : fmt::format("{} ({})", title, finding.context);
}

Problem problem_of(const Group& group, const std::vector<Finding>& findings, const RepeatCommand& repeat,
                   std::size_t most) {
  const auto& first = findings[group.members.front()];
  if (group.title.empty()) return {.text = line_of(first), .repeat = repeat.of(first)};
  Problem problem{.text = group.title};
  std::vector<std::string_view> ids;
  for (const auto member : group.members) {
    if (ids.size() == most) break;
    ids.emplace_back(findings[member].id);
    problem.details.push_back(line_of(findings[member]));
  }
  if (const auto rest = group.members.size() - ids.size(); rest > 0) {
    problem.details.push_back(fmt::format("and {} more", rest));
  }
  problem.repeat = repeat.of(needs_whole_run(first) ? std::vector<std::string_view>() : ids);
  return problem;
}

using Items = std::vector<std::pair<std::string, std::string>>;

Items items_of(const RunSummary& run) {
  auto machine = publishable(run.machine);
  // The same file is no difference, however it was found.
  for (auto& library : machine.libraries) library.from_toolkit = false;
  const auto table = machine_table(machine);
  Items items;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto& name = table.columns.front().cells[row];
    const auto& value = table.columns.back().cells[row];
    if (!items.empty() && items.back().first == name) {
      items.back().second.append("; ").append(value);
    } else {
      items.emplace_back(name, value);
    }
  }
  return items;
}

std::string value_in(const Items& items, const std::string& name) {
  const auto found = std::ranges::find(items, name, &Items::value_type::first);
  return found == items.end() ? "none" : found->second;
}

}  // namespace

Table machine_differences(const Sides& sides) {
  Table table{.columns = {{.heading = "item"}, {.heading = "before"}, {.heading = "after"}}};
  const auto add = [&](const std::string& name, const std::string& was, const std::string& now) {
    if (was == now || std::ranges::count(table.columns[0].cells, name) > 0) return;
    table.columns[0].cells.push_back(name);
    table.columns[1].cells.push_back(was);
    table.columns[2].cells.push_back(now);
  };
  const auto before = items_of(sides.before);
  const auto after = items_of(sides.after);
  for (const auto* items : {&before, &after}) {
    for (const auto& [name, value] : *items) add(name, value_in(before, name), value_in(after, name));
  }
  if (sides.before.machine.gpu.uuid != sides.after.machine.gpu.uuid) add("UUID", "one", "another");
  // Under a power cap the clock wanders by a step or two.
  constexpr double least_share = 0.02;
  const auto was = sides.before.clock_mhz;
  const auto now = sides.after.clock_mhz;
  if (was && now && std::abs(*now - *was) > least_share * *was) {
    add("SM clock while timing", fmt::format("{:.0f} MHz", *was), fmt::format("{:.0f} MHz", *now));
  }
  return table;
}

ComparisonPage page_of(const Comparison& comparison, const RepeatCommand& repeat, std::size_t most) {
  ComparisonPage page{
      .verdict = comparison.line, .differences = machine_differences(comparison.sides), .notes = comparison.notes};
  std::size_t left_out = 0;
  for (const auto& group : comparison.groups) {
    const auto heading = heading_of(comparison.findings[group.members.front()]);
    if (page.lists.empty() || page.lists.back().title != heading) {
      page.lists.push_back({.title = heading});
      left_out = 0;
    }
    auto& problems = page.lists.back().problems;
    if (problems.size() < most) {
      problems.push_back(problem_of(group, comparison.findings, repeat, most));
      continue;
    }
    left_out += group.members.size();
    problems.resize(most);
    problems.push_back({.text = fmt::format("and {} more", left_out)});
  }
  const auto is_cut = [&](const Group& group) { return group.members.size() > most; };
  if (std::ranges::any_of(comparison.groups, is_cut) || comparison.groups.size() > most) {
    page.notes.emplace_back("The JSON and JUnit forms list every finding, each with its command.");
  }
  return page;
}

}  // namespace gpuqual
