#include "analysis/compare/time_change.hpp"

#include <fmt/format.h>

#include <array>

namespace gpuqual {

std::string_view name_of(Trend trend) {
  constexpr std::array names{"same", "slower", "faster", "inconclusive"};
  return names.at(static_cast<std::size_t>(trend));
}

std::string_view name_of(Measure measure) {
  constexpr std::array names{"execution", "planning", "first_planning"};
  return names.at(static_cast<std::size_t>(measure));
}

std::optional<Finding> finding_of(const TimeChange& change) {
  constexpr std::array slower{Kind::slower, Kind::slower_planning, Kind::slower_first_plan};
  constexpr std::array faster{Kind::faster, Kind::faster_planning, Kind::faster_first_plan};
  const auto measure = static_cast<std::size_t>(change.measure);
  Kind kind = change.trend == Trend::slower ? slower.at(measure) : faster.at(measure);
  if (change.trend == Trend::same) return std::nullopt;
  if (change.trend == Trend::inconclusive) {
    // One observation can never show that a time is the same.
    if (change.measure == Measure::first_planning) return std::nullopt;
    kind = change.measure == Measure::execution ? Kind::inconclusive : Kind::inconclusive_planning;
  }
  auto detail = fmt::format("{:.4g} ms before", change.before_ms);
  if (const auto ratio = change.ratio) {
    detail = fmt::format("{:.4g} -> {:.4g} ms, {}", change.before_ms, change.before_ms * *ratio, change_text(*ratio));
  }
  if (const auto interval = change.interval) {
    detail += fmt::format(" ({} to {})", change_text(interval->low), change_text(interval->high));
  }
  return Finding{.kind = kind,
                 .id = change.subject->id,
                 .detail = std::move(detail),
                 .context = change.doubt,
                 .ratio = change.ratio,
                 .interval = change.interval,
                 .weight = change.trend == Trend::inconclusive ? change.weight : Weight::none};
}

}  // namespace gpuqual
