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
#include "results/known_issue.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// The times of a case that a comparison judges.
enum class Measure : std::uint8_t {
  execution,       ///< The median launch of a round.
  mean_execution,  ///< The mean launch of a round, which shows launches that are slow only now and then.
  call,            ///< The host's time in the calls of one launch.
  planning,        ///< With a warm kernel cache.
  first_planning,  ///< With an empty kernel cache. A run has one such time for a case.
};

/// The natural logarithms of the milliseconds that one undisturbed round measured. What it did not measure is NaN.
struct RoundTimes {
  int round = 0;
  double execution = 0;
  double mean_execution = 0;
  double call = 0;
  double planning = 0;

  /// Any measure but `first_planning`.
  [[nodiscard]] double of(Measure measure) const {
    if (measure == Measure::execution) return execution;
    if (measure == Measure::mean_execution) return mean_execution;
    return measure == Measure::call ? call : planning;
  }
};

/// What a case has in common with many others, by which findings are grouped.
struct CaseTraits {
  std::map<std::string, std::string> traits;
  std::vector<std::string> libraries;  ///< The vendor libraries that it calls.
  std::size_t dimensions = 0;
  bool on_gpu = false;
};

/// All that any verdict, comparison or report knows of one case in one run. What was not measured is empty.
struct CaseResult {
  std::string id;
  std::string family;
  std::string baseline;  ///< The id of the same work on the CPU, if there is one.
  std::shared_ptr<const CaseTraits> traits;
  std::uint64_t elements = 0;
  /// What a plot puts on its axis: the elements of one transform if it has a `size_kind`, or else of the whole batch.
  std::uint64_t size = 0;
  std::optional<SizeKind> size_kind;
  bool on_gpu = false;
  bool host_driven = false;
  bool added = false;  ///< As in `SelectedCase`, as is the next.
  std::optional<bool> named;
  bool timed = false;       ///< True if it was meant to be timed.
  bool shared_gpu = false;  ///< True if it was checked on the GPU beside other workers.

  std::optional<Outcome> outcome;  ///< Empty if the run did not reach the case.
  Cause cause = Cause::none;
  std::optional<bool> deterministic;  ///< True if every launch on the same input gave the same bits.
  std::string reason;
  std::string repeat;
  std::string known_issue;                  ///< As in `WorkerResult`.
  std::shared_ptr<const KnownIssue> issue;  ///< The known issue that it shows, if any.
  std::string digest;
  /// For each metric in alphabetical order, the check that is nearest its tolerance or furthest past it.
  std::vector<Check> checks;
  Observations behaviours;  ///< The observations of undocumented behaviour, without their prefix.

  std::vector<RoundTimes> rounds;  ///< The undisturbed ones, in order. There are none unless the case passed.
  std::uint32_t timed_rounds = 0;  ///< The rounds behind `time_ms`, disturbed ones included.
  std::uint32_t samples = 0;       ///< The launches of those rounds.
  std::uint32_t gated_rounds = 0;  ///< How many of those rounds were timed by each method.
  std::uint32_t events_rounds = 0;
  std::uint32_t host_rounds = 0;
  std::uint32_t missing_rounds = 0;  ///< The rounds that a case which passed was to have, and lacks.
  std::string missing_round_reason;  ///< Why a round was skipped. Empty if the run ended first.
  bool disturbed = false;            ///< True if another job disturbed a round behind `time_ms`.
  bool baseline_untuned = false;     ///< True if the CPU baseline ran out of planning time, so `speedup` may flatter.
  /// False if `first_plan_ms` may include loading a library, or was measured beside other workers.
  bool first_plan_comparable = false;
  std::optional<double> time_ms;  ///< The median of the rounds' medians.
  std::optional<double> spread;   ///< The slowest round less the fastest, as a share of `time_ms`.
  std::optional<double> call_ms;
  std::optional<double> plan_ms;
  std::optional<double> first_plan_ms;
  std::optional<double> upload_ms;
  std::optional<double> download_ms;
  std::optional<double> gb_per_s;
  std::optional<double> gflop_per_s;
  std::optional<double> copy_share;  ///< 1 is the bandwidth of the run's device copy.
  std::optional<double> fma_share;   ///< 1 is the rate of the run's multiply-adds, in the case's precision.
  std::optional<double> speedup;     ///< Over the case's CPU baseline in the same run.

  MemoryUse memory;
  std::optional<std::uint64_t>
      plan_gpu_bytes;  ///< As in `ResidentMemory`, and the median of the rounds, as is the next.
  std::optional<std::uint64_t> plan_host_bytes;

  [[nodiscard]] bool passed() const { return outcome == Outcome::passed; }
  [[nodiscard]] bool skipped() const { return outcome == Outcome::skipped; }
  [[nodiscard]] bool bad() const { return outcome == Outcome::failed || outcome == Outcome::error; }
  /// Bad, or excused as known.
  [[nodiscard]] bool went_wrong() const { return bad() || outcome == Outcome::known; }
  /// Whether its answer was compared with its reference.
  [[nodiscard]] bool checked() const { return outcome && is_judged(*outcome); }
  /// False if the run did not reach it, or left it out because the GPU was busy.
  [[nodiscard]] bool has_outcome() const { return outcome && cause != Cause::busy; }
  [[nodiscard]] bool memory_sampled() const { return memory.method == MemoryMethod::sampled; }
  /// Whether its time includes the gaps between kernel launches in at least half of its rounds.
  [[nodiscard]] bool has_launch_gaps() const { return events_rounds > 0 && events_rounds >= gated_rounds; }

  /// The check that is nearest its tolerance or furthest past it; null if there is none.
  [[nodiscard]] const Check* nearest_check() const { return nearest_to_limit(checks); }
  /// Null if it has no check of that metric.
  [[nodiscard]] const Check* find_check(const std::string& metric) const;
  [[nodiscard]] std::optional<double> error() const;
  [[nodiscard]] std::optional<double> limit() const;
  [[nodiscard]] std::optional<std::uint64_t> peak_beyond_data_bytes() const;
  /// The least and the greatest of `log_times`. Without any they are infinity and its negative.
  [[nodiscard]] std::pair<double, double> range_of(Measure measure) const;
  /// That measure in each undisturbed round that has it.
  [[nodiscard]] std::vector<double> log_times(Measure measure) const;
};

/// A deque grows in small pieces, so it reuses the memory of the records that have been reduced to it.
using CaseResults = std::deque<CaseResult>;

/// All that follows from the record of one case alone. It takes what it keeps out of `record`, and leaves the traits.
CaseResult reduce_case(CaseRecord& record, const RunSettings& settings);

}  // namespace gpuqual
