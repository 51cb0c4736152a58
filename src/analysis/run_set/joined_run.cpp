#include "analysis/run_set/joined_run.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "analysis/ranges.hpp"
#include "analysis/symptom.hpp"

namespace gpuqual {
namespace {

auto rank_of(const CaseResult& one) {
  return std::tuple(one.bad(), severity_of_symptom(one), one.checked(), one.has_outcome(),
                    std::min<std::size_t>(one.rounds.size(), 2), one.screened);
}

void add_case(RunResult& joined, const RunSet& run_set, const CaseAcrossRuns& one, const std::vector<std::size_t>& runs,
              std::optional<std::size_t> source) {
  if (!source) return;
  joined.cases.emplace_back(*one.in_runs[*source].result).added = std::ranges::all_of(
      runs, [&](std::size_t run) { return one.in_runs[run].result == nullptr || one.in_runs[run].result->added; });
  const auto& settings = run_set.runs[*source]->settings;
  if (settings.check_only || settings.is_survey()) joined.settings.check_only = true;
}

}  // namespace

std::optional<std::size_t> source_run(const CaseAcrossRuns& one, const std::vector<std::size_t>& runs) {
  std::optional<std::size_t> source;
  for (const auto run : runs) {
    const auto* result = one.in_runs[run].result;
    if (result != nullptr && (!source || rank_of(*result) >= rank_of(*one.in_runs[*source].result))) source = run;
  }
  return source;
}

std::size_t fullest_run(const RunSet& run_set, const std::vector<std::size_t>& runs) {
  return std::ranges::max(runs, {}, [&](std::size_t run) {
    const auto& cases = run_set.runs[run]->cases;
    return std::tuple(count_where(cases, [](const CaseResult& one) { return !one.rounds.empty(); }), cases.size(), run);
  });
}

RunResult joined_run(const RunSet& run_set, const std::vector<std::size_t>& runs, const SourceRuns& sources) {
  auto joined = *run_set.runs[fullest_run(run_set, runs)];
  joined.joined = true;
  joined.cases.clear();
  joined.problems = {};
  joined.whole.reset();
  for (const auto index : runs) {
    const auto& run = *run_set.runs[index];
    if (!run.settings.is_survey()) joined.settings.survey = false;
    if (!run.settings.allow_skips.value_or(false)) joined.settings.allow_skips = false;
    joined.libraries.insert(run.libraries.begin(), run.libraries.end());
    joined.problems.include(run.problems);
  }
  for (std::size_t row = 0; row < sources.size(); ++row)
    add_case(joined, run_set, run_set.cases[row], runs, sources[row]);
  return joined;
}

}  // namespace gpuqual
