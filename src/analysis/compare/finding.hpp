#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/run_pair.hpp"
#include "analysis/finding_kind.hpp"

namespace gpuqual {

/// The 95% confidence interval of the ratio after / before.
struct Interval {
  double low = 0;
  double high = 0;
};

/// How an inconclusive time affects the verdict.
enum class VerdictImpact : std::uint8_t {
  none,       ///< Even the top of its interval is too small a slowdown to matter.
  tolerated,  ///< A few such times are tolerated. See `tolerated_inconclusive`.
  blocking,   ///< The case may be much slower, or was not measured, so there is no verdict.
};

/// The kind of memory that a finding is about.
enum class MemoryKind : std::uint8_t {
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

/// The id of a finding that is about the whole run rather than one case.
inline constexpr std::string_view whole_run_id = "*";

/// One difference between two runs. It points into both.
struct Finding {
  FindingKind kind = FindingKind::wrong;
  std::string id;
  CasePair pair;  ///< For a finding about the whole run, this is an example case or two null pointers.
  FindingContext context = FindingContext::none;
  Measure measure = Measure::execution;
  MemoryKind memory = MemoryKind::none;
  VerdictImpact impact = VerdictImpact::none;
  const Check* check = nullptr;  ///< For a finding about an error, the later run's check.
  double before = 0;             ///< The earlier value: milliseconds, bytes or an error.
  std::optional<double> after;
  std::size_t count = 0;  ///< The number of rounds (`slow_rounds`) or cases (`timing_method`) affected.
  std::optional<double> ratio;
  std::optional<Interval> interval;
  std::string accepted;  ///< The reason from the accept file. Empty if the finding is not accepted.

  /// Returns after - before for a finding about memory, and nothing for any other.
  [[nodiscard]] std::optional<double> grown_bytes() const;
  /// True if reproducing the finding takes the whole run. A case's first plan depends on the cases before it.
  [[nodiscard]] bool needs_whole_run() const { return id == whole_run_id || measure == Measure::first_planning; }
};

using FindingList = std::vector<const Finding*>;

FindingList pointers_to(const std::vector<Finding>& findings);

/// Orders findings worst first, with accepted findings last.
bool comes_before(const Finding& a, const Finding& b);

/// Orders findings of one kind about one case: those not accepted first, then by their symptom, and then by their size.
bool is_worse(const Finding& a, const Finding& b);

// The functions below find the changes that need no statistics, because the values repeat exactly or nearly so.

/// Adds findings for changes in the outcome, the errors and the undocumented behaviour of one case.
void add_outcome_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds findings for changes in the memory use of a case that passed in both runs.
void add_memory_changes(const CasePair& pair, std::vector<Finding>& findings);

/// Adds findings for changes in memory that belongs to the worker process rather than to one case. Growth that
/// may be the code of cases that only the later run timed goes to `unjudged` instead.
void add_process_memory_changes(const RunPair& runs, std::vector<Finding>& findings, std::vector<Finding>& unjudged);

}  // namespace gpuqual
