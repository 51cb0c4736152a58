#include "runner/pace.hpp"

#include <algorithm>

#include "runner/queries.hpp"
#include "runner/rehearser.hpp"

namespace gpuqual {

Launcher paced_for_card(const Launcher& launcher, const Run& run) {
  // With less, the time that every case gets is ample even at 100 GFLOP/s.
  constexpr double heavy_flops = 1e11;
  const bool any_heavy = std::ranges::any_of(run.cases(), [](const CaseRecord& one) {
    return one.description.on_gpu && one.description.flops >= heavy_flops;
  });
  if (!any_heavy || run.settings().timeout_s || run.latest_gpu().state != GpuState::ready) return launcher;
  // Cards differ far more in FP64 than in anything else.
  const auto plain = launcher.of_own_build().with_memory({});
  const auto fma = Describer(plain).describe("machine/fma/f64");
  const auto time_ms = Rehearser(plain).rehearse(fma).time_ms.value_or(0);
  return time_ms > 0 ? launcher.paced_for(fma.flops / (time_ms / 1000)) : launcher;
}

}  // namespace gpuqual
