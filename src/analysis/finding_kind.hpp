#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gpuqual {

/// What a comparison can find in a case. The regressions come first, worst first; then what is unsettled; then what is
/// neither better nor worse; and then the improvements.
enum class FindingKind : std::uint8_t {
  wrong,
  crashed,
  hung,
  still_failing,
  known,            ///< It passed before, and now shows a known issue.
  changed_symptom,  ///< It failed before too, but a check fails now that did not.
  worse,            ///< It fails the same checks as before, by far more.
  skipped,
  vanished,
  nondeterministic,
  timing_method,  ///< The call now waits for the GPU, so its launch gaps cannot be kept out of its time.
  slower,
  slow_launches,
  slow_rounds,
  slower_call,
  slower_planning,
  slower_first_plan,
  memory,
  process_memory,
  host_memory,
  leak,
  error_growth,

  inconclusive,
  inconclusive_planning,

  behaviour,
  known_unchanged,

  fixed,
  milder_symptom,
  faster,
  faster_call,
  faster_planning,
  faster_first_plan,
  less_memory,
  smaller_leak,
  smaller_error,
};

/// What sets a finding apart from others of its kind.
enum class FindingContext : std::uint8_t {
  none,

  // For a time that is slower: how it relates to the GPU's own bandwidth and FLOP rate.
  beyond_gpu,
  with_gpu,
  gpu_unchanged,

  // For a time that is inconclusive: why it is.
  no_later_time,
  one_round,
  earlier_has_gaps,
  later_has_gaps,
  probably_slower,
  too_noisy,
  one_slow_round,
  other_node,
  fleet_drift,  ///< It would be slower, or probably so, if its GPU were not one of many.
  reaches_threshold,
};

inline bool is_regression(FindingKind kind) { return kind < FindingKind::inconclusive; }
inline bool is_inconclusive(FindingKind kind) { return !is_regression(kind) && kind < FindingKind::behaviour; }
inline bool is_improvement(FindingKind kind) { return kind >= FindingKind::fixed; }
/// Whether the case gave a wrong answer, or none.
inline bool is_failure(FindingKind kind) { return kind <= FindingKind::worse; }

/// The name of the kind in JSON and in files of accepted changes.
std::string_view name_of(FindingKind kind);
std::vector<FindingKind> regression_kinds();

}  // namespace gpuqual
