#include "analysis/run_set/run_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "analysis/run_set/history.hpp"
#include "analysis/run_verdict.hpp"
#include "toolkit/toolkit.hpp"
#include "util/natural_order.hpp"

namespace gpuqual {
namespace {

/// What puts a run in its place. The last parts only make that place certain.
std::vector<std::string> order_of(const RunResult& run) {
  const auto& gpu = run.machine.gpu;
  std::vector<std::string> keys{gpu.name, std::to_string(gpu.multiprocessors.value_or(0)),
                                std::to_string(run.settings.memory_bytes.value_or(0)), gpu.driver};
  keys.reserve(keys.size() + vendor_libraries.size() + 5);
  for (const auto* library : vendor_libraries) keys.push_back(run.version_of(library));
  double total_ms = 0;
  for (const auto& one : run.cases) total_ms += one.time_ms.value_or(0) + one.first_plan_ms.value_or(0);
  keys.insert(keys.end(), {run.started, gpu.uuid, run.machine.host.name, std::to_string(judge_run(run).exit_status()),
                           fmt::format("{}", total_ms)});
  return keys;
}

bool is_earlier_case(const SurveyedCase& a, const SurveyedCase& b) {
  return NaturalLess()(a.family, b.family) || (a.family == b.family && NaturalLess()(a.id, b.id));
}

void add_run(Survey& survey, RunResult run) {
  Redactor(survey.privacy, {&run}).apply(run.cases);
  survey.runs.push_back(std::make_unique<const RunResult>(std::move(run)));
}

using Summaries = std::set<const RunResult*>;

/// Returns the cards that are still among the runs, though another speaks for their stack.
Summaries set_peers_aside(Survey& survey, const Fleet& fleet) {
  constexpr std::size_t most_columns = 8;
  Summaries peers;
  Summaries unlisted;
  for (const auto& group : fleet.groups) {
    if (group.cards.size() < least_peers) continue;
    for (const auto& card : group.cards) {
      if (card.run != group.typical) (group.cards.size() > most_columns ? unlisted : peers).insert(card.run);
    }
  }
  for (auto& run : survey.runs) {
    if (unlisted.contains(run.get())) survey.unlisted.push_back(std::move(run));
  }
  std::erase(survey.runs, nullptr);
  return peers;
}

void gather_cases(Survey& survey, const Summaries& peers = {}) {
  std::unordered_map<std::string_view, std::size_t> rows;
  for (std::size_t index = 0; index < survey.runs.size(); ++index) {
    const auto& run = *survey.runs[index];
    for (std::size_t position = 0; position < run.cases.size(); ++position) {
      const auto& figures = run.cases[position];
      const auto [row, is_new] = rows.try_emplace(figures.id, survey.cases.size());
      if (is_new) {
        survey.cases.push_back({.id = figures.id,
                                .family = figures.family,
                                .on_gpu = figures.on_gpu,
                                .detail = &figures,
                                .sightings = std::vector<Sighting>(survey.runs.size())});
      }
      survey.cases[row->second].sightings[index] = {.result = &figures, .of_peer = peers.contains(&run)};
    }
  }
  std::ranges::sort(survey.cases, is_earlier_case);
  for (std::span<const SurveyedCase> rest = survey.cases; !rest.empty();) {
    const auto name = rest.front().family;
    const auto end = std::ranges::find_if(rest, [&](const SurveyedCase& one) { return one.family != name; });
    survey.families.push_back({.name = name, .cases = {rest.begin(), end}});
    rest = {end, rest.end()};
  }
}

}  // namespace

Survey survey_of(std::vector<RunResult> runs, Privacy privacy, std::vector<MissingRun> absent) {
  using Place = std::pair<std::vector<std::string>, RunResult*>;
  std::vector<Place> places(runs.size());
  std::ranges::transform(runs, places.begin(), [](RunResult& run) { return Place(order_of(run), &run); });
  std::ranges::stable_sort(places, [](const Place& a, const Place& b) {
    return std::ranges::lexicographical_compare(a.first, b.first, NaturalLess());
  });
  Survey survey{.privacy = privacy};
  survey.runs.reserve(places.size());
  for (auto& [order, run] : places) add_run(survey, std::move(*run));
  RunList summaries(survey.runs.size());
  std::ranges::transform(survey.runs, summaries.begin(), [](const auto& run) { return run.get(); });
  survey.fleet = fleet_of(summaries, std::move(absent));
  gather_cases(survey, survey.fleet ? set_peers_aside(survey, *survey.fleet) : Summaries());
  trace_history(survey);
  return survey;
}

Survey survey_of(RunResult before, RunResult after, const CompareOptions& options, Privacy privacy) {
  Survey survey{.privacy = privacy};
  add_run(survey, std::move(before));
  add_run(survey, std::move(after));
  gather_cases(survey);
  trace_upgrade(survey, options);
  return survey;
}

}  // namespace gpuqual
