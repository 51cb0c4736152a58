#include "analysis/fleet/gpus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/compare/run_pair.hpp"
#include "gpuqual/errors.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

void require_one_run_per_gpu(const RunList& runs, std::string_view which) {
  std::map<std::string_view, const RunResult*> gpus;
  for (const auto* run : runs) {
    if (run->settings.shard) {
      throw UsageError(
          fmt::format("{}, in the {} directory, is a shard. Compare the run that gpuqual merge makes of the shards, "
                      "which gpuqual-slurm leaves in merged/.",
                      run->directory, which));
    }
    if (run->machine.gpu.uuid.empty()) continue;
    const auto [first, is_new] = gpus.emplace(run->machine.gpu.uuid, run);
    if (is_new) continue;
    throw UsageError(fmt::format(
        "{} and {}, in the {} directory, are runs of one GPU. A fleet has one run per GPU: name two runs, or "
        "move one out.",
        first->second->directory, run->directory, which));
  }
}

/// Moves two runs into `pairs` if they have the same non-empty key, and no other run of either fleet has that key.
void match(RunList& before, RunList& after, std::vector<GpuPair>& pairs, const auto& key_of) {
  std::map<std::string, std::pair<RunList, RunList>> by_key;
  for (const auto* run : before) by_key[key_of(*run)].first.push_back(run);
  for (const auto* run : after) by_key[key_of(*run)].second.push_back(run);
  by_key.erase("");
  for (const auto& [key, sides] : by_key) {
    if (sides.first.size() != 1 || sides.second.size() != 1) continue;
    const auto* earlier = sides.first.front();
    const auto* later = sides.second.front();
    if (RunPair(*earlier, *later, true).different_gpus()) continue;
    pairs.push_back({earlier, later});
    std::erase(before, earlier);
    std::erase(after, later);
  }
}

}  // namespace

std::string gpu_identity(const RunResult& run) {
  const auto& machine = run.machine;
  return machine.gpu.uuid.empty() ? machine.host.name + '/' + run.settings.device : machine.gpu.uuid;
}

std::string location_of(const RunResult& run) {
  const auto& host = run.machine.host.name;
  const auto parts = split(run.directory, '/');
  const bool named = std::ranges::count(parts, host) + std::ranges::count(parts, host.substr(0, host.find('.'))) > 0;
  return named || host.empty() ? run.directory : fmt::format("{} on {}", run.directory, host);
}

std::string model_of(const RunResult& run) {
  const auto& gpu = run.machine.gpu;
  if (gpu.name.empty()) return fmt::format("no GPU ({})", run.machine.host.cpu);
  auto model = gpu.name;
  // Not every driver puts the size of a MIG slice in the GPU's name.
  const auto slice = gpu.mig.value_or(false) ? gpu.multiprocessors : std::nullopt;
  if (slice) model += fmt::format(" with {} SMs", *slice);
  if (const auto& cap = run.settings.memory_bytes) model += " as " + memory_size_argument(*cap);
  return model;
}

bool is_sharded(const RunResult& run) { return run.settings.shard || run.settings.merged_shards; }

RunList in_order(RunList runs) {
  std::ranges::stable_sort(runs, NaturalLess(), &RunResult::directory);
  return runs;
}

std::string GpuPair::model() const {
  const bool by_later = before == nullptr || (after != nullptr && !after->machine.gpu.name.empty());
  // NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): never both are null
  return model_of(by_later ? *after : *before);
}

std::vector<GpuPair> pair_gpus(const RunList& before, const RunList& after) {
  auto earlier = in_order(before);
  auto later = in_order(after);
  require_one_run_per_gpu(earlier, "earlier");
  require_one_run_per_gpu(later, "later");
  std::vector<GpuPair> pairs;
  pairs.reserve(before.size() + after.size());
  match(earlier, later, pairs, [](const RunResult& run) { return run.machine.gpu.uuid; });
  match(earlier, later, pairs, [](const RunResult& run) { return run.directory; });
  match(earlier, later, pairs, [](const RunResult& run) { return run.machine.host.name + '/' + run.settings.device; });
  std::ranges::stable_sort(pairs, NaturalLess(),
                           [](const GpuPair& pair) -> const std::string& { return pair.after->directory; });
  for (const auto* run : earlier) pairs.push_back({.before = run});
  for (const auto* run : later) pairs.push_back({.after = run});
  return pairs;
}

}  // namespace gpuqual
