#include "analysis/compare/controls.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace gpuqual {

Controls::Controls(const std::vector<TimeChange>& times) {
  const IdPattern control_ids("machine/{copy,fma/f32,fma/f64}");
  for (const auto& change : times) {
    if (change.measure != Measure::execution || !change.ratio || !control_ids.matches(change.subject->id)) continue;
    controls_.push_back(change);
    if (change.trend == Trend::slower) slowest_ratio_ = std::max(slowest_ratio_, *change.ratio);
    if (change.trend == Trend::inconclusive) all_settled_ = false;
  }
}

std::string_view Controls::explanation(const TimeChange& change) const {
  // No case is slowed by exactly the ratio of a control.
  constexpr double slack = 1.03;
  if (controls_.empty() || depends_on_host(*change.subject, change.measure)) return {};
  if (slowest_ratio_ == 0) return all_settled_ ? "the card itself is not" : "";
  const bool beyond = change.interval && change.interval->low > slowest_ratio_ * slack;
  return beyond ? "by more than the card itself" : "in step with the card itself";
}

std::string Controls::sentence() const {
  if (controls_.empty()) return "No machine/ case was timed in both runs, so a slower card looks like slower code.";
  std::vector<std::string> changes;
  changes.reserve(controls_.size());
  for (const auto& one : controls_) {
    changes.push_back(fmt::format("{} {}", one.subject->id, change_text(one.ratio.value_or(1))));
  }
  const auto* opening =
      all_settled_ ? "The card itself is no slower" : "It is unclear whether the card itself is slower";
  if (slowest_ratio_ == 0) return fmt::format("{}: {}.", opening, fmt::join(changes, ", "));
  return fmt::format("The card itself is slower: {}. Look at its clocks, power limit, cooling and driver.",
                     fmt::join(changes, ", "));
}

}  // namespace gpuqual
