#include "analysis/run_set/run_order.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "analysis/libraries.hpp"
#include "analysis/run_verdict.hpp"
#include "toolkit/vendor_libraries.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using SortKey = std::vector<std::string>;

SortKey gpu_and_driver_key(const RunResult& run) {
  const auto& gpu = run.machine.gpu;
  return {gpu.name, std::to_string(gpu.multiprocessors.value_or(0)),
          std::to_string(run.settings.memory_bytes.value_or(0)), gpu.driver};
}

SortKey versions_key(const RunResult& run) {
  auto key = gpu_and_driver_key(run);
  for (const auto* library : vendor_libraries) key.push_back(run.version_of(library));
  return key;
}

/// The parts after the start time only break ties, so that the order is reproducible.
SortKey run_key(const RunResult& run) {
  double total_ms = 0;
  for (const auto& one : run.cases) total_ms += one.time_ms.value_or(0) + one.first_plan_ms.value_or(0);
  auto key = versions_key(run);
  key.insert(key.end(), {run.started, run.machine.gpu.uuid, run.machine.host.name,
                         std::to_string(judge_run(run).exit_status()), fmt::format("{}", total_ms)});
  return key;
}

/// The runs on one GPU model that have the same driver and library versions.
struct VersionGroup {
  std::vector<RunResult*> runs;
  /// The libraries that a run called, except those that its toolkit did not supply.
  std::set<std::string_view> tested;
};

std::vector<VersionGroup> version_groups_of(std::vector<RunResult>& runs) {
  using Place = std::pair<SortKey, RunResult*>;
  std::vector<Place> places(runs.size());
  std::ranges::transform(runs, places.begin(), [](RunResult& run) { return Place(run_key(run), &run); });
  std::ranges::stable_sort(places, [](const Place& a, const Place& b) {
    return std::ranges::lexicographical_compare(a.first, b.first, NaturalLess());
  });
  std::vector<VersionGroup> groups;
  for (const auto& [key, run] : places) {
    if (groups.empty() || versions_key(*groups.back().runs.front()) != versions_key(*run)) groups.emplace_back();
    groups.back().runs.push_back(run);
    for (const auto* library : vendor_libraries) {
      if (run->libraries.contains(library) && !is_unchosen(*run, library)) groups.back().tested.insert(library);
    }
  }
  return groups;
}

bool tested_older_libraries(const VersionGroup& a, const VersionGroup& b) {
  const auto& one = *a.runs.front();
  const auto& other = *b.runs.front();
  if (gpu_and_driver_key(one) != gpu_and_driver_key(other)) return false;
  for (const auto* library : vendor_libraries) {
    if (a.tested.contains(library) && b.tested.contains(library) &&
        one.version_of(library) != other.version_of(library))
      return NaturalLess()(one.version_of(library), other.version_of(library));
  }
  return false;
}

/// Removes and returns the oldest group, by stepping from the first to an older one until there is none. Different
/// pairs of groups share different libraries, so their order may have a cycle. The limit on steps ends a cycle.
VersionGroup take_oldest(std::vector<VersionGroup>& groups) {
  auto oldest = groups.begin();
  for (std::size_t step = 0; step < groups.size(); ++step) {
    const auto older =
        std::ranges::find_if(groups, [&](const VersionGroup& one) { return tested_older_libraries(one, *oldest); });
    if (older == groups.end()) break;
    oldest = older;
  }
  auto taken = std::move(*oldest);
  groups.erase(oldest);
  return taken;
}

}  // namespace

std::vector<RunResult> oldest_first(std::vector<RunResult> runs) {
  std::vector<RunResult> sorted;
  sorted.reserve(runs.size());
  for (auto groups = version_groups_of(runs); !groups.empty();) {
    for (auto* run : take_oldest(groups).runs) sorted.push_back(std::move(*run));
  }
  return sorted;
}

}  // namespace gpuqual
