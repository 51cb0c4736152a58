#include "analysis/compare/time_change.hpp"

#include <array>

namespace gpuqual {

std::string_view name_of(Trend trend) {
  constexpr std::array names{"same", "slower", "faster", "inconclusive"};
  return names.at(static_cast<std::size_t>(trend));
}

std::string_view name_of(Measure measure) {
  constexpr std::array names{"execution", "mean_execution", "call", "planning", "first_planning"};
  return names.at(static_cast<std::size_t>(measure));
}

FindingKind slower_kind(Measure measure) {
  using enum FindingKind;
  constexpr std::array kinds{slower, slow_launches, slower_call, slower_planning, slower_first_plan};
  return kinds.at(static_cast<std::size_t>(measure));
}

std::optional<Finding> finding_of(const TimeChange& change) {
  using enum FindingKind;
  constexpr std::array faster_kinds{faster, faster, faster_call, faster_planning, faster_first_plan};
  if (change.trend == Trend::same) return std::nullopt;
  auto kind = change.trend == Trend::slower ? slower_kind(change.measure)
                                            : faster_kinds.at(static_cast<std::size_t>(change.measure));
  if (change.trend == Trend::inconclusive) {
    // A first plan is measured once, so it is never conclusively the same. Calls that block share one finding.
    if (change.measure == Measure::first_planning || change.context == FindingContext::later_has_gaps)
      return std::nullopt;
    kind = change.measure == Measure::planning ? inconclusive_planning : inconclusive;
  }
  return Finding{.kind = kind,
                 .id = change.subject->id,
                 .pair = {.after = change.subject},
                 .context = change.context,
                 .measure = change.measure,
                 .impact = change.trend == Trend::inconclusive ? change.impact : VerdictImpact::none,
                 .before = change.before_ms,
                 .after = change.ratio ? std::optional(change.before_ms * *change.ratio) : std::nullopt,
                 .ratio = change.ratio,
                 .interval = change.interval};
}

}  // namespace gpuqual
