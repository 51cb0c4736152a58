#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/fleet/fleet.hpp"
#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"
#include "analysis/run_set/recommendation.hpp"
#include "analysis/run_set/report_options.hpp"

// Lines up any number of runs, case by case, for a report.
namespace gpuqual {

struct CaseInRun {
  const CaseResult* result = nullptr;        ///< Null if the run does not have the case.
  const CaseResult* cpu_baseline = nullptr;  ///< The other case of `CaseResult::speedup`, if the set has it.
  bool is_extra_peer = false;                ///< True if another GPU represents this one's peer group in the history.

  [[nodiscard]] bool timed() const { return result != nullptr && result->time_ms; }
  [[nodiscard]] bool passed() const { return result != nullptr && result->outcome == Outcome::passed; }
  /// Returns 0 if the case has no time, or if another job disturbed it.
  [[nodiscard]] double undisturbed_ms() const {
    return timed() && !result->disturbed ? result->time_ms.value_or(0) : 0;
  }
};

/// A finding about a case between the runs with indices `from` and `to`, which are on the same GPU model.
struct CaseChange {
  std::size_t from = 0;
  std::size_t to = 0;
  FindingKind kind = FindingKind::wrong;
  std::optional<double> ratio;
};

struct CaseAcrossRuns {
  std::string_view id;
  std::string_view family;
  bool on_gpu = false;
  const CaseResult* detail = nullptr;  ///< The case's result in the first run that has it.
  std::vector<CaseInRun> in_runs;      ///< Indexed like `RunSet::runs`.
  std::vector<CaseChange> changes;
};

/// False for the cases that measure the GPU's bandwidth and FLOP rate, since every timed run has them.
inline bool is_requested(const CaseResult& one) { return !one.added && one.id != copy_case_id; }

struct Family {
  std::string_view name;
  std::span<const CaseAcrossRuns> cases;
};

struct Upgrade {
  std::size_t before = 0;
  std::size_t after = 0;
  Comparison comparison;  ///< Writers must redact any text that they take from this.
  /// For a comparison of joined runs, the single runs on each side. `before` and `after` are then their `fullest_run`.
  std::set<std::size_t> joined_before;
  std::set<std::size_t> joined_after;
  std::array<std::unique_ptr<const RunResult>, 2> joined_runs;  ///< The runs that `comparison` then points into.

  [[nodiscard]] bool is_joined() const { return !joined_after.empty(); }
  /// True if `other` compares two single runs that this upgrade has joined with others.
  [[nodiscard]] bool includes(const Upgrade& other) const {
    return !other.is_joined() && joined_before.contains(other.before) && joined_after.contains(other.after);
  }
};

/// The members point into `runs`, so a RunSet can be moved but not copied.
struct RunSet {
  Privacy privacy = Privacy::hide;
  ReportOptions options;
  std::vector<std::unique_ptr<const RunResult>> runs;
  std::vector<CaseAcrossRuns> cases;  ///< Sorted by family, and then by id in natural order.
  std::vector<Family> families;
  std::vector<Upgrade> upgrades;
  std::vector<Recommendation> recommendations;    ///< One for each GPU model. Empty for the set of one comparison.
  std::vector<std::string> unused_acceptances;    ///< The origins of the report's entries that match no finding.
  std::vector<std::string> unmatched_thresholds;  ///< The report's thresholds that match no case.
  std::optional<Fleet> fleet;
  std::vector<std::unique_ptr<const RunResult>> unlisted;  ///< The runs of large peer groups, which get no column.
};

/// Builds a set from runs in any order. It redacts the cases' text, but writers must redact machines and settings.
///
/// The runs are sorted by `oldest_first`. Each is compared with the latest earlier runs on the same GPU model that have
/// its cases. Only the typical GPU of a peer group is compared, so that a bad GPU is not mistaken for a bad upgrade.
RunSet run_set_of(std::vector<RunResult> runs, Privacy privacy, std::vector<MissingRun> absent = {},
                  ReportOptions options = {});

/// Builds a set from two runs in the order given, and compares them even if their GPUs differ.
RunSet run_set_of(RunResult before, RunResult after, const CompareOptions& options, Privacy privacy);

}  // namespace gpuqual
