#include <fmt/format.h>

#include "report/machine_table.hpp"
#include "report/site/pages.hpp"

namespace gpuqual {

Page run_page(const Contents& contents) {
  constexpr std::size_t most_problems = 10;
  const auto* title = contents.names.size() == 1 ? "Run" : "Runs";
  Page page{.name = run_page_name, .label = title, .title = title};
  std::vector<std::pair<std::string, Machine>> machines;
  for (std::size_t index = 0; index < contents.names.size(); ++index) {
    const auto& run = *contents.run_set.runs[index];
    const auto& text = contents.texts[index];
    auto notes = text.notes;
    notes.insert(notes.end(), {text.fitness, fmt::format("It started at {}.", run.started)});
    const auto hosts = std::set(run.hosts.begin(), run.hosts.end()).size();
    if (hosts > 1 && !run.settings.merged_shards) notes.emplace_back("It was resumed on another host.");
    const auto [verdict, rest] = verdict_paragraphs(text.verdict);
    Section section{.title = contents.names[index].full(), .blocks = {verdict, rest, Bullets{notes}}};
    for (auto& list : problem_lists(run.cases, most_problems)) {
      // Known failures are already listed on the overview page.
      if (list.title != known_failures_title)
        section.blocks.emplace_back(Problems{std::move(list.problems), list.title});
    }
    page.sections.push_back(std::move(section));
    machines.emplace_back(contents.names[index].heading, text.machine);
  }
  page.sections.push_back(
      {.title = machines.size() == 1 ? "Machine" : "Machines", .blocks = {machines_table(machines)}});
  return page;
}

}  // namespace gpuqual
