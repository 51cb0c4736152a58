#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/compare/finding.hpp"
#include "analysis/summary.hpp"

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
  Weight weight = Weight::share;
  double before_ms = 0;
  std::optional<double> ratio;       ///< Empty if the later run has no time.
  std::optional<Interval> interval;  ///< Empty unless each run has two rounds, as is the next.
  std::optional<double> detectable;  ///< The ratio that would be called slower 4 times in 5.
};

/// Empty for a time that stayed the same.
std::optional<Finding> finding_of(const TimeChange& change);

}  // namespace gpuqual
