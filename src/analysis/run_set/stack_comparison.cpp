#include "analysis/run_set/stack_comparison.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "analysis/compare/parts.hpp"
#include "analysis/run_set/history.hpp"
#include "analysis/run_set/joined_run.hpp"
#include "analysis/run_verdict.hpp"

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
  std::ranges::stable_partition(
      earlier, [&](std::size_t run) { return on_different_nodes(*run_set.runs[run], *run_set.runs[after]); });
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

/// Compares the runs of two stacks. Each case is judged by one earlier and one later run, which supply both its results
/// in the joined runs and its findings.
class JoinedComparer {
 public:
  JoinedComparer(const RunSet& run_set, const std::vector<std::size_t>& earlier, const std::vector<std::size_t>& later)
      : run_set_(run_set), earlier_(earlier), later_(later) {
    std::map<std::size_t, std::vector<std::size_t>> candidates;
    for (const auto after : later) {
      candidates[after] = with_same_node_last(run_set, earlier, after);
      for (const auto before : baselines_for(run_set, candidates[after], after))
        cases_by_runs_.try_emplace({before, after});
    }
    for (const auto& one : run_set.cases) {
      const auto after = later_sources_.emplace_back(source_run(one, later));
      const auto& baselines = after ? candidates[*after] : earlier;
      const auto before = earlier_sources_.emplace_back(source_run(one, baselines));
      if (after) cases_by_runs_[{before.value_or(baselines.back()), *after}].insert(one.id);
    }
  }

  [[nodiscard]] Upgrade upgrade() const {
    auto before = std::make_unique<RunResult>(joined_run(run_set_, earlier_, earlier_sources_));
    auto after = std::make_unique<RunResult>(joined_run(run_set_, later_, later_sources_));
    for (const auto run : later_) {
      after->problems.include(judge_skips(*run_set_.runs[run], [](const CaseResult&) { return true; }));
      after->problems.include(judge_uncovered_calls(*run_set_.runs[run]));
    }
    std::deque<Upgrade> made;
    std::vector<ComparisonPart> parts;
    parts.reserve(cases_by_runs_.size());
    for (const auto& [runs, cases] : cases_by_runs_)
      parts.push_back({&find_or_compare(run_set_, runs.first, runs.second, made).comparison, cases});
    auto comparison = compare_joined(*before, *after, options_for(run_set_, *after), parts);
    return {.before = fullest_run(run_set_, earlier_),
            .after = fullest_run(run_set_, later_),
            .comparison = std::move(comparison),
            .joined_before = {earlier_.begin(), earlier_.end()},
            .joined_after = {later_.begin(), later_.end()},
            .joined_runs = {std::move(before), std::move(after)}};
  }

 private:
  const RunSet& run_set_;
  const std::vector<std::size_t>& earlier_;
  const std::vector<std::size_t>& later_;
  SourceRuns earlier_sources_;
  SourceRuns later_sources_;
  std::map<std::pair<std::size_t, std::size_t>, std::set<std::string_view>> cases_by_runs_;
};

}  // namespace

const Upgrade& compare_stacks(const RunSet& run_set, const std::vector<std::size_t>& earlier,
                              const std::vector<std::size_t>& later, std::deque<Upgrade>& made) {
  if (earlier.size() == 1 && later.size() == 1) return find_or_compare(run_set, earlier.front(), later.front(), made);
  return made.emplace_back(JoinedComparer(run_set, earlier, later).upgrade());
}

}  // namespace gpuqual
