#include "analysis/run_set/stack_comparison.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "analysis/compare/parts.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/run_set/joined_run.hpp"

namespace gpuqual {
namespace {

/// True if two runs have checked and timed the same cases, so that their worker processes can be compared.
bool did_same_work(const RunResult& a, const RunResult& b) {
  return std::ranges::equal(a.cases, b.cases, [](const CaseResult& one, const CaseResult& other) {
    return one.id == other.id && one.timed == other.timed;
  });
}

/// Returns `earlier` with the runs on the node of `after` moved to the end, where a search for the latest begins.
std::vector<std::size_t> with_same_node_last(const RunSet& run_set, std::vector<std::size_t> earlier,
                                             std::size_t after) {
  std::ranges::stable_partition(earlier, [&](std::size_t run) {
    return RunPair(*run_set.runs[run], *run_set.runs[after], true).different_nodes();
  });
  return earlier;
}

/// Returns the runs of `earlier` to compare with `after`. One is the latest that did the same work, or else the
/// fullest. Each case also brings in the latest run that has its result, and the latest that has its time.
std::set<std::size_t> baselines_for(const RunSet& run_set, const std::vector<std::size_t>& earlier, std::size_t after) {
  std::set<std::size_t> baselines;
  const auto add_latest = [&](const auto& holds) {
    const auto found = std::find_if(earlier.rbegin(), earlier.rend(), holds);
    if (found != earlier.rend()) baselines.insert(*found);
  };
  add_latest([&](std::size_t run) { return did_same_work(*run_set.runs[run], *run_set.runs[after]); });
  if (baselines.empty()) baselines.insert(fullest_run(run_set, earlier));
  for (const auto& one : run_set.cases) {
    for (const bool timed : {false, true})
      add_latest([&](std::size_t run) { return can_compare(one, run, after, timed); });
  }
  return baselines;
}

/// Returns the history's comparison of two runs. If there is none, it makes one and adds it to `made`.
const Upgrade& find_or_compare(const RunSet& run_set, std::size_t before, std::size_t after,
                               std::deque<Upgrade>& made) {
  const auto found = std::ranges::find_if(
      run_set.upgrades, [&](const Upgrade& one) { return one.before == before && one.after == after; });
  return found != run_set.upgrades.end() ? *found : made.emplace_back(upgrade_between(run_set, before, after));
}

std::vector<ComparisonPart> parts_of(const RunSet& run_set, const std::vector<std::size_t>& earlier,
                                     const std::vector<std::size_t>& later, std::deque<Upgrade>& made) {
  std::map<std::pair<std::size_t, std::size_t>, std::set<std::string_view>> cases_by_runs;
  for (const auto after : later) {
    const auto candidates = with_same_node_last(run_set, earlier, after);
    for (const auto before : baselines_for(run_set, candidates, after)) cases_by_runs.try_emplace({before, after});
    for (const auto& one : run_set.cases) {
      if (source_run(one, later) == after)
        cases_by_runs[{source_run(one, candidates).value_or(candidates.back()), after}].insert(one.id);
    }
  }
  std::vector<ComparisonPart> parts;
  parts.reserve(cases_by_runs.size());
  for (auto& [runs, cases] : cases_by_runs)
    parts.push_back({&find_or_compare(run_set, runs.first, runs.second, made).comparison, std::move(cases)});
  return parts;
}

const RunResult& find_or_join(RunSet& run_set, const std::vector<std::size_t>& runs) {
  auto& joined = run_set.joined[runs];
  if (!joined) joined = std::make_unique<const RunResult>(joined_run(run_set, runs));
  return *joined;
}

}  // namespace

const Upgrade& compare_stacks(RunSet& run_set, const std::vector<std::size_t>& earlier,
                              const std::vector<std::size_t>& later, std::deque<Upgrade>& made) {
  if (earlier.size() == 1 && later.size() == 1) return find_or_compare(run_set, earlier.front(), later.front(), made);
  const auto& after = find_or_join(run_set, later);
  std::deque<Upgrade> single;
  return made.emplace_back(
      Upgrade{.before = fullest_run(run_set, earlier),
              .after = fullest_run(run_set, later),
              .comparison = compare_joined(find_or_join(run_set, earlier), after, options_for(run_set, after),
                                           parts_of(run_set, earlier, later, single)),
              .joined_before = {earlier.begin(), earlier.end()},
              .joined_after = {later.begin(), later.end()}});
}

}  // namespace gpuqual
