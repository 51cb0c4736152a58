#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/case_result.hpp"
#include "analysis/gpu_health.hpp"
#include "analysis/soak_totals.hpp"
#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// The worst conditions that were observed during any check or timing round of a run.
struct RunConditions {
  std::set<std::string> throttles;
  std::set<std::string> throttles_while_timing;  ///< The throttle reasons seen in undisturbed timing rounds.
  std::size_t throttled_cases = 0;
  int other_processes = 0;
  std::uint64_t others_bytes = 0;
  std::optional<double> clock_mhz;  ///< The median of the SM clock while timing.
  /// The number of cases that ran out of memory next to other workers, and were checked again alone.
  std::size_t retried_alone = 0;
  std::string retried_id;     ///< The first such case.
  std::string retried_error;  ///< That case's out-of-memory error.
};

/// A record reduced to what verdicts, comparisons and reports read, so that many large runs fit in memory.
struct RunResult {
  std::string directory;  ///< The run's path within a fleet's directory. Empty for a run that was read alone.
  std::string id;         ///< See `RunHeader::id`.
  std::string started;
  RunSettings settings;
  Machine machine;  ///< Has the GPU of the latest start or resume, and every library that was loaded.
  GpuInfo first_gpu;
  std::vector<std::string> hosts;   ///< The host name at the start and at each resume.
  std::set<std::string> libraries;  ///< The names of the vendor libraries that its cases call.
  std::vector<std::string> incidents;
  bool resumed = false;
  bool changed_gpu = false;
  bool joined = false;  ///< True if a report has put it together from several runs. See `joined_run`.
  /// Problems of the run as a whole, such as a broken GPU or unfinished work, regardless of the cases' outcomes.
  Verdict problems;
  RunConditions conditions;
  GpuHealth health;
  std::optional<SoakTotals> soak;  ///< Empty unless the run is a soak.
  /// The most memory that a timing worker held between cases, in the median round. See `ResidentMemory`.
  std::optional<std::uint64_t> process_gpu_bytes;
  std::optional<std::uint64_t> process_host_bytes;
  std::map<std::string, std::uint64_t> handle_bytes;  ///< The memory of one handle, by library, where it was traced.
  std::optional<double> timer_ms;  ///< The median of `TimingResult::timer_ms` over the undisturbed rounds.
  CaseResults cases;
  /// The run with all its cases, or null unless `keep_cases` was used. Whatever depends on the cases that shared a
  /// worker process, such as one-time allocations and first plans, must be judged by it.
  std::shared_ptr<const RunResult> whole;
  std::size_t selected = 0;    ///< The number of cases that the user selected, including any that the run lacks.
  std::size_t unselected = 0;  ///< The number of requested cases that `keep_cases` dropped.

  /// Returns "" if the run did not load that library.
  [[nodiscard]] std::string version_of(std::string_view library) const;
  /// True for a record of the first release, which had fewer measures and recorded only a few variables.
  [[nodiscard]] bool is_of_first_release() const { return !machine.host.all_variables.value_or(false); }
};

/// Reduces a record. A failure becomes `known` if this release lists its issue, whichever release wrote the record.
RunResult result_of(Run run);

/// Drops the cases that are not selected, and their gaps in `problems`. The cases that measure the GPU's bandwidth and
/// FLOP rate stay as added ones, since they tell a slower GPU from slower code.
void keep_cases(RunResult& run, const std::function<bool(const CaseResult&)>& is_selected);

/// The number of a run's cases with each outcome.
struct OutcomeCounts {
  std::size_t asked = 0;
  std::size_t checked = 0;  ///< The cases that passed, failed or showed a known issue.
  std::size_t checked_on_gpu = 0;
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t errors = 0;
  std::size_t known = 0;
  std::size_t skipped = 0;
  std::size_t not_run = 0;
  std::size_t timed = 0;
};

OutcomeCounts count_outcomes(const CaseResults& cases);

}  // namespace gpuqual
