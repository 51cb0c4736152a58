#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "analysis/compare/finding.hpp"
#include "analysis/compare/sides.hpp"
#include "analysis/thresholds.hpp"

namespace gpuqual {

enum class Trend : std::uint8_t { same, slower, faster, inconclusive };

std::string_view name_of(Trend trend);
std::string_view name_of(Measure measure);

/// One measure of one case in both runs. It points into them.
struct TimeChange {
  const CaseSummary* subject = nullptr;
  Measure measure = Measure::execution;
  Trend trend = Trend::inconclusive;
  std::string_view doubt;  ///< Why it is inconclusive.
  double before_ms = 0;
  std::optional<double> ratio;       ///< Empty if the later run has no time.
  std::optional<Interval> interval;  ///< Empty unless each run has two rounds, as is the next.
  std::optional<double> detectable;  ///< The ratio that would be called slower 4 times in 5.
};

/// Why the first plans of the two runs cannot be compared; empty if they can.
std::string_view first_plans_differ(const Sides& sides);

/// The executions, then the plans, then the first plans that are long enough to matter.
std::vector<TimeChange> compare_times(const Sides& sides, const Thresholds& thresholds);

/// Empty for a time that stayed the same.
std::optional<Finding> finding_of(const TimeChange& change);

}  // namespace gpuqual
