#include "runner/timeout_scaling.hpp"

#include <algorithm>

#include "runner/memory_probe.hpp"
#include "runner/queries.hpp"

namespace gpuqual {

std::optional<double> measure_flops_per_s(const Launcher& launcher) {
  const auto fma = Describer(launcher).describe("machine/fma/f64");
  const auto time_ms = MemoryProbe(launcher).probe(fma).time_ms.value_or(0);
  if (time_ms <= 0) return {};
  return fma.flops / (time_ms / 1000);
}

Launcher with_timeouts_for_gpu(const Launcher& launcher, const Run& run) {
  // With less, the time that every case gets is ample even at 100 GFLOP/s.
  constexpr double heavy_flops = 1e11;
  const bool any_heavy = std::ranges::any_of(run.cases(), [](const CaseRecord& one) {
    return one.description.on_gpu && one.description.flops >= heavy_flops;
  });
  if (!any_heavy || run.settings().timeout_s || run.latest_gpu().state != GpuState::ready) return launcher;
  // GPUs differ far more in FP64 than in anything else.
  const auto rate = measure_flops_per_s(launcher.of_own_build().with_memory({}));
  return rate ? launcher.with_timeouts_for(*rate) : launcher;
}

}  // namespace gpuqual
