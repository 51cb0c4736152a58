#pragma once

#include <cstdint>
#include <vector>

#include "analysis/compare/multiple_comparison.hpp"
#include "analysis/compare/run_pair.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// Whether the first plans of two runs can be compared, and if not, why.
enum class FirstPlans : std::uint8_t { comparable, cache_unrecorded, cache_kept, merged, resumed, other_order };

FirstPlans first_plans_of(const RunPair& runs);

/// Compares the times of two runs, and returns them in the order of `Measure`. It lists every execution, and each plan
/// that is long enough to matter. The mean execution and call times are listed only where they affect the verdict.
std::vector<TimeChange> compare_times(const RunPair& runs, const Thresholds& thresholds,
                                      const FleetCorrection& fleet = {});

}  // namespace gpuqual
