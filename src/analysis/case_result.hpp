#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "analysis/size_kind.hpp"
#include "analysis/verdict.hpp"
#include "results/failure_kind.hpp"
#include "results/known_issue.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// The kinds of time that a comparison judges for each case.
enum class Measure : std::uint8_t {
  execution,       ///< The median launch time of a round.
  mean_execution,  ///< The mean launch time of a round, which reveals occasional slow launches.
  call,            ///< The host time spent in the API calls of one launch.
  planning,        ///< Planning time with a warm kernel cache.
  first_planning,  ///< Planning time with an empty kernel cache, measured once per case and run.
};

/// The times of one undisturbed round, as ln(milliseconds). A time that was not measured is NaN.
struct RoundTimes {
  int round = 0;
  double execution = 0;
  double mean_execution = 0;
  double call = 0;
  double planning = 0;

  /// `measure` must not be `first_planning`, which is not measured per round.
  [[nodiscard]] double of(Measure measure) const {
    if (measure == Measure::execution) return execution;
    if (measure == Measure::mean_execution) return mean_execution;
    return measure == Measure::call ? call : planning;
  }
};

/// The properties that a case shares with many others. Reports group findings by them.
struct CaseTraits {
  std::map<std::string, std::string> traits;
  std::vector<std::string> libraries;  ///< The vendor libraries that the case calls.
  std::size_t dimensions = 0;
  bool on_gpu = false;
};

/// The result of one case in one run, as verdicts and reports read it. Values that were not measured are empty.
struct CaseResult {
  std::string id;
  std::string family;
  std::string baseline;  ///< The id of the same work on the CPU, if there is one.
  std::shared_ptr<const CaseTraits> traits;
  std::string shape;  ///< The sizes as an id spells them, such as "512x256". Most are short enough to need no heap.
  std::uint64_t elements = 0;
  /// The x value in plots: the elements of one transform if the case has a `size_kind`, otherwise of the whole batch.
  std::uint64_t size = 0;
  std::optional<SizeKind> size_kind;
  bool on_gpu = false;
  bool is_cpu_baseline = false;  ///< True if this is the `baseline` of a built-in GPU case that the run timed.
  bool host_driven = false;
  bool whole_card = false;
  bool added = false;  ///< See `SelectedCase` for this and the next three.
  std::optional<bool> named;
  bool screened = false;
  std::optional<std::uint64_t> calls;
  bool timed = false;            ///< True if the case was selected for timing.
  bool shared_gpu = false;       ///< True if other workers were using the GPU during the check.
  bool from_survey_run = false;  ///< True if the run is a survey. Its times are shown, but `rounds` is empty.

  std::optional<Outcome> outcome;  ///< Empty if the run did not reach the case.
  Cause cause = Cause::none;
  std::optional<ReasonKind> gap;      ///< See `gap_of`.
  std::optional<bool> deterministic;  ///< True if every launch on the same input gave the same bits.
  std::string reason;
  std::string repeat;
  std::string known_issue;                   ///< See `WorkerResult::known_issue`.
  std::shared_ptr<const KnownIssue> issue;   ///< The known issue that matches the failure, or null.
  std::shared_ptr<const ShrunkCase> shrunk;  ///< A smaller case that fails in the same way, or null.
  std::string digest;
  /// The worst check of each metric, relative to its tolerance, sorted by the metric's name.
  std::vector<Check> checks;
  Observations behaviours;  ///< Observations of undocumented behaviour, without the "behaviour." prefix.

  std::vector<RoundTimes> rounds;  ///< The undisturbed rounds, in order. Empty unless the case passed.
  std::uint32_t timed_rounds = 0;  ///< The number of rounds in `time_ms`, including disturbed ones.
  std::uint32_t samples = 0;       ///< The total number of launches in the timed rounds.
  std::uint32_t gated_rounds = 0;  ///< This and the next two count the timed rounds by `TimingMethod`.
  std::uint32_t events_rounds = 0;
  std::uint32_t host_rounds = 0;
  std::uint32_t missing_rounds = 0;  ///< The number of requested rounds that a passing case lacks.
  std::string missing_round_reason;  ///< Why a round was skipped. Empty if the run ended first.
  bool disturbed = false;            ///< True if another job disturbed any round in `time_ms`.
  bool baseline_untuned = false;     ///< True if FFTW ran out of planning time, so `speedup` may be too high.
  /// False if `first_plan_ms` may include loading a library, or was measured beside other workers.
  bool first_plan_comparable = false;
  std::optional<double> time_ms;       ///< The median of the rounds' medians.
  std::optional<double> spread;        ///< (slowest round - fastest round) / `time_ms`.
  std::optional<double> screening_ms;  ///< The time from a few launches, for a case of a large job.
  std::vector<NeighbourTime> neighbours;
  std::optional<double> call_ms;
  std::optional<double> plan_ms;
  std::optional<double> first_plan_ms;
  std::optional<double> upload_ms;
  std::optional<double> download_ms;
  std::optional<double> gb_per_s;
  std::optional<double> gflop_per_s;
  std::optional<double> copy_share;  ///< `gb_per_s` as a fraction of the copy bandwidth measured in this run.
  std::optional<double> fma_share;   ///< `gflop_per_s` as a fraction of this run's FMA rate in the same precision.
  std::optional<double> speedup;     ///< The CPU baseline's time in this run, divided by `time_ms`.

  MemoryUse memory;
  /// `memory.data_bytes`, less any workspace that the case allocates for the library as one of its buffers.
  std::optional<std::uint64_t> operand_bytes;
  std::uint64_t handle_bytes = 0;               ///< The part of the peak that is in the handles of cuBLAS or cuSOLVER.
  std::optional<std::uint64_t> plan_gpu_bytes;  ///< The median over the rounds. See `ResidentMemory`.
  std::optional<std::uint64_t> plan_host_bytes;

  [[nodiscard]] bool passed() const { return outcome == Outcome::passed; }
  [[nodiscard]] bool skipped() const { return outcome == Outcome::skipped; }
  [[nodiscard]] bool bad() const { return outcome == Outcome::failed || outcome == Outcome::error; }
  /// True for a failure or an error, even if a known issue excuses it.
  [[nodiscard]] bool went_wrong() const { return bad() || outcome == Outcome::known; }
  /// True for an error, even if a known issue excuses it.
  [[nodiscard]] bool had_error() const { return outcome && Status{*outcome, cause}.had_error(); }
  [[nodiscard]] FailureKind failure_kind() const { return {cause, reason, checks}; }
  /// True if the output was compared with the reference, or a known issue prevented that.
  [[nodiscard]] bool checked() const { return outcome && is_judged(*outcome); }
  /// False if the run did not reach the case, or skipped it because the GPU was busy.
  [[nodiscard]] bool has_outcome() const { return outcome && cause != Cause::busy; }
  /// True if the case takes too little of a large job's time to have been timed.
  [[nodiscard]] bool only_screened() const { return screened && !timed; }
  [[nodiscard]] bool memory_sampled() const { return memory.method == MemoryMethod::sampled; }
  /// True if the time includes the gaps between kernel launches in at least half of the rounds.
  [[nodiscard]] bool has_launch_gaps() const { return events_rounds > 0 && events_rounds >= gated_rounds; }

  /// Returns the worst check relative to its tolerance, or null if the case has no checks.
  [[nodiscard]] const Check* nearest_check() const { return find_worst_check(checks); }
  /// Returns null if the case has no check of that metric.
  [[nodiscard]] const Check* find_check(const std::string& metric) const;
  [[nodiscard]] std::optional<double> error() const;
  [[nodiscard]] std::optional<double> limit() const;
  [[nodiscard]] std::optional<std::uint64_t> peak_beyond_data_bytes() const;
  /// Returns the peak beyond the operands, whether the library or its caller allocates it.
  [[nodiscard]] std::optional<std::uint64_t> work_area_bytes() const;
  [[nodiscard]] std::uint64_t work_area_without_handles_bytes() const;
  /// Returns the minimum and maximum of `log_times`, or (+inf, -inf) if there are none.
  [[nodiscard]] std::pair<double, double> range_of(Measure measure) const;
  /// Returns ln(milliseconds) for each undisturbed round that recorded `measure`.
  [[nodiscard]] std::vector<double> log_times(Measure measure) const;
};

/// A deque allocates in small blocks, so it can reuse the memory of each record that is freed while a run is reduced.
using CaseResults = std::deque<CaseResult>;

/// Returns the work that a case still lacks, or nothing if it is complete.
std::optional<ReasonKind> gap_of(const CaseRecord& record, const RunSettings& settings);

/// Computes the fields that depend on this case alone, except `traits`. Moves strings and checks out of `record`.
CaseResult reduce_case(CaseRecord& record, const RunSettings& settings);

}  // namespace gpuqual
