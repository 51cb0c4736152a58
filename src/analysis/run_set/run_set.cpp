#include "analysis/run_set/run_set.hpp"

#include <algorithm>
#include <unordered_map>

#include "analysis/ranges.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/run_set/run_order.hpp"
#include "analysis/run_set/time_ratio.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

bool is_earlier_case(const CaseAcrossRuns& a, const CaseAcrossRuns& b) {
  return NaturalLess()(a.family, b.family) || (a.family == b.family && NaturalLess()(a.id, b.id));
}

void add_run(RunSet& run_set, RunResult run) {
  Redactor(run_set.privacy, {&run}).apply(run.cases);
  run_set.runs.push_back(std::make_unique<const RunResult>(std::move(run)));
}

using RunPointers = std::set<const RunResult*>;

/// Moves the non-typical runs of large peer groups to `unlisted`. Returns those of small groups, which stay in `runs`.
RunPointers set_peers_aside(RunSet& run_set, const Fleet& fleet) {
  constexpr std::size_t max_columns = 8;
  RunPointers peers;
  RunPointers unlisted;
  for (const auto& group : fleet.groups) {
    if (group.gpus.size() < min_peers) continue;
    for (const auto& gpu : group.gpus) {
      if (gpu.run != group.typical) (group.gpus.size() > max_columns ? unlisted : peers).insert(gpu.run);
    }
  }
  for (auto& run : run_set.runs) {
    if (unlisted.contains(run.get())) run_set.unlisted.push_back(std::move(run));
  }
  std::erase(run_set.runs, nullptr);
  return peers;
}

void gather_cases(RunSet& run_set, const RunPointers& peers = {}) {
  std::unordered_map<std::string_view, std::size_t> rows;
  for (std::size_t index = 0; index < run_set.runs.size(); ++index) {
    const auto& run = *run_set.runs[index];
    for (auto seen : with_cpu_baselines(run.cases)) {
      const auto& result = *seen.result;
      const auto [row, is_new] = rows.try_emplace(result.id, run_set.cases.size());
      if (is_new) {
        run_set.cases.push_back({.id = result.id,
                                 .family = result.family,
                                 .on_gpu = result.on_gpu,
                                 .detail = &result,
                                 .in_runs = std::vector<CaseInRun>(run_set.runs.size())});
      }
      seen.is_extra_peer = peers.contains(&run);
      run_set.cases[row->second].in_runs[index] = seen;
    }
  }
  std::ranges::sort(run_set.cases, is_earlier_case);
  for (std::span<const CaseAcrossRuns> rest = run_set.cases; !rest.empty();) {
    const auto name = rest.front().family;
    const auto end = std::ranges::find_if(rest, [&](const CaseAcrossRuns& one) { return one.family != name; });
    run_set.families.push_back({.name = name, .cases = {rest.begin(), end}});
    rest = {end, rest.end()};
  }
}

}  // namespace

RunSet run_set_of(std::vector<RunResult> runs, Privacy privacy, std::vector<MissingRun> absent, ReportOptions options) {
  RunSet run_set{.privacy = privacy, .options = std::move(options)};
  run_set.runs.reserve(runs.size());
  for (auto& run : oldest_first(std::move(runs))) add_run(run_set, std::move(run));
  run_set.fleet = fleet_of(map_to_vector(run_set.runs, [](const auto& run) { return run.get(); }), std::move(absent));
  gather_cases(run_set, run_set.fleet ? set_peers_aside(run_set, *run_set.fleet) : RunPointers());
  compare_history(run_set);
  recommend_stacks(run_set);
  gather_unused_criteria(run_set);
  return run_set;
}

RunSet run_set_of(RunResult before, RunResult after, const CompareOptions& options, Privacy privacy) {
  RunSet run_set{.privacy = privacy};
  add_run(run_set, std::move(before));
  add_run(run_set, std::move(after));
  gather_cases(run_set);
  compare_two_runs(run_set, options);
  return run_set;
}

}  // namespace gpuqual
