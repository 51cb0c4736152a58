#pragma once

#include <string_view>
#include <vector>

#include "analysis/compare/company.hpp"
#include "analysis/compare/sides.hpp"
#include "analysis/compare/time_change.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

/// Why the first plans of the two runs cannot be compared; empty if they can.
std::string_view first_plans_differ(const Sides& sides);

/// The executions, then the plans, then the first plans that are long enough to matter.
std::vector<TimeChange> compare_times(const Sides& sides, const Thresholds& thresholds, const Company& company = {});

}  // namespace gpuqual
