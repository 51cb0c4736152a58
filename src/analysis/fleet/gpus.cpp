#include "analysis/fleet/gpus.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/natural_order.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::string gpu_identity(const RunResult& run) {
  const auto& machine = run.machine;
  return machine.gpu.uuid.empty() ? machine.host.name + '/' + run.settings.device : machine.gpu.uuid;
}

std::string place_of(const RunResult& run) {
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
  if (const auto& cap = run.settings.memory_bytes) model += " as " + memory_size_word(*cap);
  return model;
}

bool is_sharded(const RunResult& run) { return run.settings.shard || run.settings.merged_shards; }

RunList in_order(RunList runs) {
  std::ranges::stable_sort(runs, NaturalLess(), &RunResult::directory);
  return runs;
}

}  // namespace gpuqual
