#pragma once

#include <cstdint>
#include <vector>

#include "analysis/case_result.hpp"
#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// How far the ratio of two cases' times in one run can be trusted.
enum class RatioQuality : std::uint8_t {
  precise,
  rough,       ///< The rounds of one of the times spread by over 5%, or there was only one round.
  very_rough,  ///< They spread by over 25%, or another job disturbed them.
};

RatioQuality ratio_quality(const CaseResult& a, const CaseResult& b);

/// Returns the cases of a run, each linked to its CPU baseline.
std::vector<CaseInRun> with_cpu_baselines(const CaseResults& cases);

}  // namespace gpuqual
