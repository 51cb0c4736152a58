#include "analysis/compare/run_pair.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_map>

namespace gpuqual {

bool CasePair::behaviour_changed() const {
  return both_checked() && std::ranges::any_of(after->behaviours, [&](const auto& now) {
           const auto was = before->behaviours.find(now.first);
           return was != before->behaviours.end() && was->second != now.second;
         });
}

RunPair::RunPair(const RunResult& earlier, const RunResult& later, bool narrow)
    : before(earlier), after(later), narrowed(narrow), left_out(std::max(earlier.unselected, later.unselected)) {
  pairs.reserve(after.cases.size());
  // Usually both runs list the same cases in the same order, which needs no lookup by id.
  if (std::ranges::equal(before.cases, after.cases, {}, &CaseResult::id, &CaseResult::id)) {
    std::ranges::transform(before.cases, after.cases, std::back_inserter(pairs),
                           [](const CaseResult& was, const CaseResult& now) { return CasePair{&was, &now}; });
    return;
  }
  std::unordered_map<std::string_view, std::size_t> positions(after.cases.size());
  for (const auto& one : after.cases) {
    positions.emplace(one.id, pairs.size());
    pairs.push_back({.after = &one});
  }
  for (const auto& one : before.cases) {
    if (const auto position = positions.find(one.id); position != positions.end()) {
      pairs[position->second].before = &one;
    } else if (narrowed) {
      left_out += one.added ? 0 : 1;
    } else if (!one.added) {
      pairs.push_back({.before = &one});
    }
  }
}

bool same_gpu_model(const GpuInfo& a, const GpuInfo& b) {
  // The number of multiprocessors is not recorded for a GPU that was busy.
  return a.name == b.name && (!a.multiprocessors || !b.multiprocessors || a.multiprocessors == b.multiprocessors);
}

bool RunPair::different_gpus() const {
  const auto& a = before.machine.gpu;
  const auto& b = after.machine.gpu;
  return !a.name.empty() && !b.name.empty() && !same_gpu_model(a, b);
}

bool on_different_nodes(const RunResult& before, const RunResult& after) {
  const auto& a = before.machine;
  const auto& b = after.machine;
  if (before.changed_gpu || after.changed_gpu) return true;
  if (a.host.cpu != b.host.cpu) return true;
  // The UUID is preferred, because a container gets a new host name each time.
  return a.gpu.uuid.empty() || b.gpu.uuid.empty() ? a.host.name != b.host.name : a.gpu.uuid != b.gpu.uuid;
}

bool RunPair::different_nodes() const { return on_different_nodes(before, after); }

bool RunPair::same_order() const {
  if (before.whole && after.whole) return RunPair(*before.whole, *after.whole, false).same_order();
  return std::ranges::equal(before.cases, after.cases, {}, &CaseResult::id, &CaseResult::id) &&
         std::ranges::all_of(pairs, [](const CasePair& pair) {
           return pair.in_both() && pair.before->shared_gpu == pair.after->shared_gpu;
         });
}

bool RunPair::alternated() const {
  return !before.settings.alternation.empty() && before.settings.alternation == after.settings.alternation &&
         !before.resumed && !after.resumed;
}

bool RunPair::same_run() const {
  // Older records have no id. Two of them can start in the same second, but their times then differ.
  const auto same_results = [](const CaseResult& a, const CaseResult& b) {
    return a.id == b.id && a.outcome == b.outcome && a.first_plan_ms == b.first_plan_ms && a.time_ms == b.time_ms;
  };
  const auto identity = [](const RunResult& run) {
    return std::tie(run.id, run.started, run.hosts.front(), run.machine.gpu.uuid, run.machine.gpu.driver,
                    run.machine.libraries);
  };
  return identity(before) == identity(after) && std::ranges::equal(before.cases, after.cases, same_results);
}

bool RunPair::asked_for(const CasePair& pair) const {
  // The copy case is added to runs automatically, and older records do not mark it as added.
  const bool extra_copy = pair.either().id == copy_case_id && before.cases.size() > 1 && after.cases.size() > 1;
  return pair.in_both() && !pair.after->added && !extra_copy;
}

bool RunPair::have_cases_in_common() const {
  return std::ranges::any_of(pairs, [&](const CasePair& pair) { return asked_for(pair); });
}

}  // namespace gpuqual
