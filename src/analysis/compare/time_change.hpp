#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/compare/finding.hpp"

namespace gpuqual {

enum class Trend : std::uint8_t { same, slower, faster, inconclusive };

std::string_view name_of(Trend trend);
std::string_view name_of(Measure measure);

/// The other measures are listed only for the cases in which they add to a verdict.
inline bool is_always_listed(Measure measure) { return measure == Measure::execution || measure >= Measure::planning; }

/// One measure of one case in both runs. It points into them.
struct TimeChange {
  const CaseResult* subject = nullptr;
  const CaseResult* earlier = nullptr;  ///< The case in the earlier run, if the rounds of both runs were weighed.
  Measure measure = Measure::execution;
  Trend trend = Trend::inconclusive;
  FindingContext doubt = FindingContext::none;  ///< Why it is inconclusive.
  Weight weight = Weight::share;
  std::uint32_t slow_rounds = 0;  ///< How many rounds were much slower, if that is a finding of its own.
  double before_ms = 0;
  std::optional<double> ratio;       ///< Empty if the later run has no time.
  std::optional<Interval> interval;  ///< Empty unless each run has two rounds, as is the next.
  std::optional<double> detectable;  ///< The ratio that would be called slower 4 times in 5.

  /// Whether this time alone rules out a pass, unless it is accepted.
  [[nodiscard]] bool holds_up_verdict() const {
    return trend == Trend::slower || (trend == Trend::inconclusive && weight == Weight::decisive);
  }
  /// Whether it is inconclusive because only one of the two times includes launch gaps.
  [[nodiscard]] bool by_unlike_methods() const {
    return doubt == FindingContext::earlier_has_gaps || doubt == FindingContext::later_has_gaps;
  }
};

/// The kind of finding for a slow-down in that measure.
FindingKind slower_kind(Measure measure);

/// Empty for a time that stayed the same.
std::optional<Finding> finding_of(const TimeChange& change);

}  // namespace gpuqual
