#include "report/comparison_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "report/machine_table.hpp"
#include "report/markdown.hpp"

namespace gpuqual {
namespace {

Problem problem_of(const Group& group, const std::vector<Finding>& findings, const RepeatCommand& repeat,
                   std::size_t most) {
  const auto& first = findings[group.members.front()];
  if (group.title.empty()) return {.text = finding_line(first), .id = first.id, .repeat = repeat.of(first)};
  Problem problem{.text = group.title};
  std::vector<std::string_view> ids;
  for (const auto member : group.members) {
    if (ids.size() == most) break;
    ids.emplace_back(findings[member].id);
    problem.details.push_back({finding_line(findings[member]), findings[member].id});
  }
  if (const auto rest = group.members.size() - ids.size(); rest > 0) {
    problem.details.push_back({fmt::format("and {} more", rest)});
  }
  problem.repeat = repeat.of(needs_whole_run(first) ? std::vector<std::string_view>() : ids);
  return problem;
}

Machine comparable(const RunSummary& run, Privacy privacy) {
  const Redactor hiding(Privacy::hide, {&run});
  auto machine = hiding.machine(run.machine);
  if (privacy == Privacy::keep) {
    machine.libraries = run.machine.libraries;
    machine.build = run.machine.build;
    machine.problems = run.machine.problems;
    // Schedulers choose a card by its UUID, in CUDA_VISIBLE_DEVICES.
    for (auto& [name, value] : machine.host.environment) {
      if (value.find("UUID") == std::string::npos) value = run.machine.host.environment.at(name);
    }
  }
  // The same file is no difference, however it was found.
  for (auto& library : machine.libraries) library.from_toolkit = false;
  return machine;
}

}  // namespace

std::string finding_line(const Finding& finding) {
  constexpr std::size_t most_bytes = 400;  // a reason can hold a crashed worker's last words
  const auto name = finding.id == whole_run_id ? "all cases together" : abridged(finding.id);
  return fmt::format("{}: {}", name, abridged(finding.detail, most_bytes));
}

std::string heading_of(const Finding& finding) {
  const auto title = title_of(finding.kind);
  if (!finding.accepted.empty()) return fmt::format("Accepted: {} ({})", lower_case(title), abridged(finding.accepted));
  return finding.context.empty() ? std::string(title) : fmt::format("{} ({})", title, finding.context);
}

Table machine_differences(const Sides& sides, Privacy privacy) {
  Table table{.columns = {{.heading = "item"}, {"before", Column::Style::prose}, {"after", Column::Style::prose}}};
  const auto add = [&](const std::string& name, const std::string& was, const std::string& now) {
    if (was == now) return;
    table.columns[0].add(name);
    table.columns[1].add(was);
    table.columns[2].add(now);
  };
  const auto both = machines_table({{"", comparable(sides.before, privacy)}, {"", comparable(sides.after, privacy)}});
  for (std::size_t row = 0; row < both.rows(); ++row) {
    add(both.columns[0].cells[row], both.columns[1].cells[row], both.columns[2].cells[row]);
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

std::pair<Comparison, RepeatCommand> fit_to_publish(Comparison comparison, const RepeatCommand& repeat,
                                                    Privacy privacy) {
  const Redactor redactor(privacy, {&comparison.sides.before, &comparison.sides.after});
  redactor.apply(comparison);
  return {std::move(comparison),
          RepeatCommand{redactor.text(repeat.head), redactor.text(repeat.tail), redactor.text(repeat.selection)}};
}

ComparisonPage page_of(const Comparison& comparison, const RepeatCommand& repeat, std::size_t most, Privacy privacy) {
  ComparisonPage page{.verdict = comparison.line,
                      .differences = machine_differences(comparison.sides, privacy),
                      .notes = comparison.notes};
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

std::string markdown_page(const ComparisonPage& page) {
  Page whole{.sections = {{.blocks = {Paragraph{page.verdict, Tone::open}}},
                          {.title = "What differs", .blocks = {page.differences}}}};
  if (page.differences.rows() == 0)
    whole.sections.front().blocks.emplace_back(Paragraph{"The machines differ in nothing that is recorded."});
  add_problem_sections(whole, page.lists);
  whole.sections.push_back({.title = "Notes", .blocks = {Bullets{page.notes}}});
  return markdown_of(whole);
}

}  // namespace gpuqual
