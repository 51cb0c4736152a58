#include "analysis/run_set/stack_comparison.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <set>
#include <utility>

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

/// Returns the runs of `earlier` to compare with `after`: the fullest, and the latest that did the same work. Each case
/// also brings in the latest run that has its result, and the latest that has its time.
std::set<std::size_t> baselines_for(const RunSet& run_set, const std::vector<std::size_t>& earlier, std::size_t after) {
  std::set baselines{fullest_run(run_set, earlier)};
  const auto add_latest = [&](const auto& holds) {
    const auto found = std::find_if(earlier.rbegin(), earlier.rend(), holds);
    if (found != earlier.rend()) baselines.insert(*found);
  };
  add_latest([&](std::size_t run) { return did_same_work(*run_set.runs[run], *run_set.runs[after]); });
  for (const auto& one : run_set.cases) {
    for (const bool timed : {false, true})
      add_latest([&](std::size_t run) { return can_compare(one, run, after, timed); });
  }
  return baselines;
}

/// Returns the history's comparison of two runs. If there is none, it makes one and stores it in `made`.
const Comparison& comparison_of(const RunSet& run_set, std::size_t before, std::size_t after,
                                std::deque<Upgrade>& made) {
  const auto found = std::ranges::find_if(run_set.upgrades, [&](const Upgrade& one) {
    return one.before == before && one.after == after && !one.is_joined();
  });
  if (found != run_set.upgrades.end()) return found->comparison;
  return made.emplace_back(upgrade_between(run_set, before, after)).comparison;
}

const RunResult& add_joined(RunSet& run_set, const std::vector<std::size_t>& runs) {
  auto& joined = run_set.joined[runs];
  if (!joined) joined = std::make_unique<const RunResult>(joined_run(run_set, runs));
  return *joined;
}

}  // namespace

Upgrade compare_stacks(RunSet& run_set, const std::vector<std::size_t>& earlier,
                       const std::vector<std::size_t>& later) {
  if (earlier.size() == 1 && later.size() == 1) return upgrade_between(run_set, earlier.front(), later.front());
  const auto& later_run = add_joined(run_set, later);
  auto options = options_for(run_set, later_run);
  // The recommendation counts the times that the later stack lacks.
  options.checks_only = true;
  std::deque<Upgrade> made;
  for (const auto after : later) {
    for (const auto before : baselines_for(run_set, earlier, after))
      options.parts.push_back(&comparison_of(run_set, before, after, made));
  }
  return {.before = fullest_run(run_set, earlier),
          .after = fullest_run(run_set, later),
          .comparison = compare(add_joined(run_set, earlier), later_run, options),
          .joined_before = {earlier.begin(), earlier.end()},
          .joined_after = {later.begin(), later.end()}};
}

}  // namespace gpuqual
