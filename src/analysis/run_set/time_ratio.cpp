#include "analysis/run_set/time_ratio.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "analysis/ranges.hpp"

namespace gpuqual {

RatioQuality ratio_quality(const CaseResult& a, const CaseResult& b) {
  constexpr double rough_spread = 0.05;
  constexpr double very_rough_spread = 0.25;
  const double spread = std::max(a.spread.value_or(0), b.spread.value_or(0));
  if (spread > very_rough_spread || a.disturbed || b.disturbed) return RatioQuality::very_rough;
  const bool one_round = std::min(a.timed_rounds, b.timed_rounds) < 2;
  return spread > rough_spread || one_round ? RatioQuality::rough : RatioQuality::precise;
}

std::vector<CaseInRun> with_cpu_baselines(const CaseResults& cases) {
  std::unordered_map<std::string_view, const CaseResult*> on_cpu;
  for (const auto& one : cases) {
    if (!one.on_gpu && one.time_ms) on_cpu.emplace(one.id, &one);
  }
  return map_to_vector(cases, [&](const CaseResult& one) {
    const auto found = one.speedup ? on_cpu.find(one.baseline) : on_cpu.end();
    return CaseInRun{.result = &one, .cpu_baseline = found == on_cpu.end() ? nullptr : found->second};
  });
}

}  // namespace gpuqual
