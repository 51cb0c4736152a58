#include "analysis/run_set/joined_run.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

#include "analysis/compare/run_pair.hpp"

namespace gpuqual {
namespace {

/// Joining keeps the result of a case that ranks highest.
auto rank_of(const CaseResult& one) {
  return std::tuple(one.bad(), one.went_wrong(), one.checked(), one.has_outcome(),
                    std::min<std::size_t>(one.rounds.size(), 2), one.screened);
}

void add_properties(RunResult& joined, const RunResult& fullest, const RunResult& run) {
  auto& settings = joined.settings;
  if (!run.settings.is_survey()) settings.survey = false;
  if (run.settings.allow_skips.value_or(false)) settings.allow_skips = true;
  for (const auto& file : run.settings.accept_files) {
    if (std::ranges::count(settings.accept_files, file) == 0) settings.accept_files.push_back(file);
  }
  joined.changed_gpu = joined.changed_gpu || RunPair(fullest, run, true).different_nodes();
  joined.libraries.insert(run.libraries.begin(), run.libraries.end());
  joined.problems.include(run.problems);
}

void add_case(RunResult& joined, const RunSet& run_set, const CaseAcrossRuns& one, const std::vector<std::size_t>& runs,
              std::size_t fullest) {
  std::optional<std::size_t> source;
  bool added = true;
  for (const auto run : runs) {
    const auto* result = one.in_runs[run].result;
    if (result == nullptr) continue;
    added = added && result->added;
    if (!source || rank_of(*result) >= rank_of(*one.in_runs[*source].result)) source = run;
  }
  if (!source) return;
  auto& kept = joined.cases.emplace_back(*one.in_runs[*source].result);
  kept.added = added;
  // The counts of calls describe one job, so they all come from one run.
  const auto* counted = one.in_runs[fullest].result;
  kept.calls = counted == nullptr ? std::nullopt : counted->calls;
  const auto& settings = run_set.runs[*source]->settings;
  // This makes a comparison count the times that the joined run lacks.
  if (settings.check_only || settings.is_survey()) joined.settings.check_only = true;
  if (settings.alternation == joined.settings.alternation) return;
  // Rounds with equal numbers are compared in pairs, so those that did not alternate get numbers of their own.
  for (auto& round : kept.rounds) round.round += round_limit * static_cast<int>(*source + 1);
}

}  // namespace

std::size_t fullest_run(const RunSet& run_set, const std::vector<std::size_t>& runs) {
  return std::ranges::max(runs, {}, [&](std::size_t run) {
    const auto& cases = run_set.runs[run]->cases;
    return std::tuple(count_where(cases, [](const CaseResult& one) { return !one.rounds.empty(); }), cases.size(), run);
  });
}

RunResult joined_run(const RunSet& run_set, const std::vector<std::size_t>& runs) {
  const auto fullest = fullest_run(run_set, runs);
  auto joined = *run_set.runs[fullest];
  joined.joined = true;
  joined.cases.clear();
  joined.problems = {};
  joined.whole.reset();
  for (const auto run : runs) add_properties(joined, *run_set.runs[fullest], *run_set.runs[run]);
  for (const auto& one : run_set.cases) add_case(joined, run_set, one, runs, fullest);
  return joined;
}

}  // namespace gpuqual
