#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/compare/run_pair.hpp"
#include "analysis/finding_kind.hpp"

namespace gpuqual {

/// Of the ratio of after to before, with 95% confidence.
struct Interval {
  double low = 0;
  double high = 0;
};

/// What an inconclusive time does to the verdict.
enum class Weight : std::uint8_t {
  none,      ///< At worst it loses too little to matter.
  share,     ///< A few such times are tolerated.
  decisive,  ///< It may be much slower, or was not measured, so there is no verdict.
};

/// Which figure a finding about memory compares.
enum class MemoryFigure : std::uint8_t {
  none,
  peak,
  work_area,
  leak,
  plan_gpu,
  plan_host,
  allocated_once,
  process_gpu,
  process_host,
  context,
};

/// Stands for an id where a finding is about all the cases together.
inline constexpr std::string_view whole_run_id = "*";

/// One difference between two runs. It points into them.
struct Finding {
  FindingKind kind = FindingKind::wrong;
  std::string id;
  CasePair pair;  ///< For a finding about the whole run this is an example, or both are null.
  FindingContext context = FindingContext::none;
  Measure measure = Measure::execution;
  MemoryFigure memory = MemoryFigure::none;
  Weight weight = Weight::none;
  const Check* check = nullptr;  ///< For a finding about an error, the later run's check.
  double before = 0;             ///< The figure that changed: milliseconds, bytes or an error.
  std::optional<double> after;
  std::size_t count = 0;  ///< The rounds or the cases that show it, for the kinds that count them.
  std::optional<double> ratio;
  std::optional<Interval> interval;
  std::string accepted;  ///< The reason, if someone has accepted it.

  /// Empty unless it is about memory.
  [[nodiscard]] std::optional<double> grown_bytes() const;
  /// Whether only the whole run repeats it. The first plan of a case depends on the cases before it.
  [[nodiscard]] bool needs_whole_run() const { return id == whole_run_id || measure == Measure::first_planning; }
};

/// Worst first, and the accepted ones last.
bool comes_before(const Finding& a, const Finding& b);

}  // namespace gpuqual
