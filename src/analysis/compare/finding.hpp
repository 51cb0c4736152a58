#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// Regressions, worst first; then what is unsettled; then what is neither better nor worse; then improvements.
enum class Kind : std::uint8_t {
  wrong,
  crashed,
  hung,
  still_failing,
  known,
  skipped,
  vanished,
  slower,
  slower_planning,
  slower_first_plan,
  memory,
  leak,
  error_growth,
  inconclusive,
  inconclusive_planning,
  behaviour,
  fixed,
  faster,
  faster_planning,
  faster_first_plan,
  less_memory,
  smaller_leak,
  smaller_error,
};

inline bool is_regression(Kind kind) { return kind < Kind::inconclusive; }
inline bool is_improvement(Kind kind) { return kind >= Kind::fixed; }

/// As in JSON and in files of accepted changes.
std::string_view name_of(Kind kind);
/// In a sentence.
std::string words_for(Kind kind);
/// As a heading.
std::string_view title_of(Kind kind);
std::vector<Kind> regression_kinds();

/// Of after to before, with 95% confidence.
struct Interval {
  double low = 0;
  double high = 0;
};

/// What an inconclusive time does to the verdict.
enum class Weight : std::uint8_t {
  none,      ///< At worst it loses too little to matter.
  share,     ///< A few are tolerated.
  decisive,  ///< It is probably slower, or was not measured, so there is no verdict.
};

/// Stands for an id where a finding is about all the cases together.
inline constexpr std::string_view whole_run_id = "*";

struct Finding {
  Kind kind = Kind::wrong;
  std::string id;
  std::string detail;
  std::string_view context;  ///< A fixed phrase that sets it apart from others of its kind, or empty.
  std::optional<double> ratio;
  std::optional<Interval> interval;
  std::optional<double> grown_bytes;
  Weight weight = Weight::none;
  std::string accepted;  ///< The reason, if it was.
};

/// The first plan of a case depends on the cases before it, so only the whole run repeats it.
inline bool needs_whole_run(const Finding& finding) {
  return finding.id == whole_run_id || finding.kind == Kind::slower_first_plan ||
         finding.kind == Kind::faster_first_plan;
}

/// Worst first, and the accepted ones last.
bool comes_before(const Finding& a, const Finding& b);

/// "+5.2%", or "3.1x" from twice on.
std::string change_text(double ratio);

}  // namespace gpuqual
