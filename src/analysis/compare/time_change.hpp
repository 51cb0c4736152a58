#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "analysis/compare/finding.hpp"

namespace gpuqual {

enum class Trend : std::uint8_t { same, slower, faster, inconclusive };

std::string_view name_of(Trend trend);
std::string_view name_of(Measure measure);

/// True for the measures that are listed for every case. The others are listed only where they affect the verdict.
inline bool is_always_listed(Measure measure) { return measure == Measure::execution || measure >= Measure::planning; }

/// The change in one measure of one case between two runs. It points into both.
struct TimeChange {
  const CaseResult* subject = nullptr;
  /// The case in the earlier run. Null unless the rounds of both runs were tested.
  const CaseResult* earlier = nullptr;
  Measure measure = Measure::execution;
  Trend trend = Trend::inconclusive;
  FindingContext context = FindingContext::none;  ///< Why the time is inconclusive.
  VerdictImpact impact = VerdictImpact::tolerated;
  std::uint32_t slow_rounds = 0;  ///< The number of outlying slow rounds, if they alone make a regression.
  double before_ms = 0;
  std::optional<double> ratio;       ///< Empty if the later run has no time.
  std::optional<Interval> interval;  ///< Empty, like `detectable`, unless each run has at least two rounds.
  std::optional<double> detectable;  ///< The smallest ratio that would be reported as slower with 80% probability.

  /// True if this time alone rules out a pass, unless it is accepted.
  [[nodiscard]] bool blocks_pass() const {
    return trend == Trend::slower || (trend == Trend::inconclusive && impact == VerdictImpact::blocking);
  }
  /// True if the time is inconclusive because only one of the two runs included launch gaps in it.
  [[nodiscard]] bool timing_methods_differ() const {
    return context == FindingContext::earlier_has_gaps || context == FindingContext::later_has_gaps;
  }
};

/// Returns the kind of finding that reports a slowdown in `measure`.
FindingKind slower_kind(Measure measure);

/// Returns the finding that reports a change, or nothing if there is none to report.
std::optional<Finding> finding_of(const TimeChange& change);

}  // namespace gpuqual
