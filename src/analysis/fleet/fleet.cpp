#include "analysis/fleet/fleet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/ranges.hpp"
#include "analysis/run_verdict.hpp"

namespace gpuqual {
namespace {

/// Runs with equal keys have the same GPU model, the same versions, and the same cases in the same order.
std::string peer_key(const RunResult& run) {
  const auto& machine = run.machine;
  auto key = fmt::format("{}\n{}\n{}", model_of(run), machine.gpu.driver, machine.build.revision);
  for (const auto& name : run.libraries) {
    if (const auto* library = find_library(machine.libraries, name)) key += '\n' + name + library->version;
  }
  for (const auto& one : run.cases) key += '\n' + one.id;
  return key;
}

/// A GPU is not its own peer, so its second run with the same versions is grouped with the other GPUs' second runs.
std::vector<PeerGroup> grouped(RunList runs) {
  std::erase_if(runs, [](const auto* run) { return is_sharded(*run); });
  runs = in_order(std::move(runs));
  auto by_start = runs;
  std::ranges::stable_sort(by_start, {}, &RunResult::started);
  std::map<std::string, std::size_t> keys;
  std::map<std::pair<std::size_t, std::string>, std::size_t> turns;
  std::map<const RunResult*, std::pair<std::size_t, std::size_t>> places;
  for (const auto* run : by_start) {
    const auto key = keys.try_emplace(peer_key(*run), keys.size()).first->second;
    places[run] = {key, turns[{key, gpu_identity(*run)}]++};
  }
  std::map<std::pair<std::size_t, std::size_t>, PeerGroup> found;
  for (const auto* run : runs) found[places.at(run)].gpus.push_back({.run = run});
  auto groups = map_to_vector(found, [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(groups, std::greater(), [](const PeerGroup& peers) { return peers.gpus.size(); });
  return groups;
}

void judge_outcomes(PeerGroup& peers, std::size_t position) {
  const auto results = map_to_vector(peers.gpus, [&](const GpuStatus& gpu) { return &gpu.run->cases[position]; });
  const auto most = [&](std::size_t some) { return some > 1 && 2 * some > peers.gpus.size(); };
  const bool most_pass = most(count_where(results, &CaseResult::passed));
  const auto wrong = count_where(results, &CaseResult::bad);
  for (auto& gpu : peers.gpus) {
    const auto& one = gpu.run->cases[position];
    // A known issue or a skip makes a GPU an outlier only if most of its peers pass the case.
    if (!one.has_outcome() || one.passed() || !(most_pass || one.bad())) continue;
    if (most(wrong)) {
      peers.faults.push_back({.example = gpu.run, .subject = &one, .gpus = wrong});
      return;
    }
    auto kind = most_pass ? OutlierKind::wrong : OutlierKind::failed;
    if (!one.checked() && !one.went_wrong()) kind = OutlierKind::incomplete;
    gpu.outliers.push_back({.kind = kind, .subject = &one});
  }
}

void judge(PeerGroup& peers) {
  for (auto& gpu : peers.gpus) {
    for (const auto& reason : judge_run(*gpu.run).reasons) {
      // Failed cases are listed individually by `judge_outcomes`.
      if (reason.kind == ReasonKind::cases_failed) continue;
      const bool failed = status_of(reason.kind) == VerdictStatus::fail;
      gpu.outliers.push_back({.kind = failed ? OutlierKind::failed : OutlierKind::incomplete, .reason = reason});
    }
  }
  const auto cases = peers.gpus.front().run->cases.size();
  for (std::size_t position = 0; position < cases; ++position) judge_outcomes(peers, position);
  find_outliers(peers.gpus);
  for (auto& gpu : peers.gpus) {
    std::ranges::stable_sort(
        gpu.outliers, {}, [](const Outlier& one) { return std::tuple(one.kind, one.subject != nullptr, -one.ratio); });
  }
  peers.typical =
      std::ranges::min_element(peers.gpus, {}, [](const GpuStatus& gpu) {
        return std::pair(gpu.outliers.size(), gpu.time_ratio ? std::abs(std::log(*gpu.time_ratio)) : HUGE_VAL);
      })->run;
}

}  // namespace

std::optional<Fleet> fleet_of(const RunList& runs, std::vector<MissingRun> absent) {
  Fleet fleet{.groups = grouped(runs), .absent = std::move(absent)};
  if (fleet.absent.empty() && (fleet.groups.empty() || fleet.groups.front().gpus.size() < min_peers))
    return std::nullopt;
  for (auto& peers : fleet.groups) judge(peers);
  return fleet;
}

}  // namespace gpuqual
