#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/run.hpp"

namespace gpuqual {

inline bool is_duration(double ms) { return std::isfinite(ms) && ms >= 0; }

/// A round that passed and has a time. It points into its run.
struct TimedRound {
  const TimingResult* result = nullptr;
  double median_ms = 0;
};

/// In the order of their numbers. None unless the case passed: the time of a wrong answer means nothing.
std::vector<TimedRound> timed_rounds(const CaseRecord& record);
/// Of those rounds.
std::set<std::string> timing_methods(const CaseRecord& record);

/// All that any report says of a case. What was not measured is empty.
struct Figures {
  std::string id;
  std::string family;
  bool on_gpu = false;
  bool added = false;
  std::optional<Outcome> outcome;  ///< Empty if the case was not run.
  Cause cause = Cause::none;
  std::string reason;
  std::string repeat;
  std::string known_issue;
  std::string metric;  ///< Of the check nearest its limit, as are the next two.
  std::optional<double> error;
  std::optional<double> limit;

  std::optional<double> time_ms;  ///< The median of the rounds' medians.
  std::optional<double> spread;   ///< The slowest round less the fastest, as a share of `time_ms`.
  std::optional<double> plan_ms;
  std::optional<double> first_plan_ms;
  std::optional<double> upload_ms;
  std::optional<double> download_ms;
  std::string timing_method;  ///< Such as "gated", or "events+gated" if the rounds differ.
  bool disturbed = false;     ///< In any of the rounds behind `time_ms`.
  std::string timing_gap;     ///< Why a case that passed lacks rounds that it was to have.

  std::optional<double> gb_per_s;
  std::optional<double> gflop_per_s;
  std::optional<double> copy_share;  ///< 1 is the bandwidth of the run's device copy.
  std::optional<double> fma_share;   ///< 1 is the rate of the run's multiply-adds, in the case's precision.
  std::optional<double> speedup;     ///< Over the case's baseline in the same run.
  bool baseline_untuned = false;     ///< The baseline ran out of planning time, so `speedup` may flatter.

  MemoryUse memory;
  std::optional<std::uint64_t> peak_beyond_data_bytes;

  [[nodiscard]] bool bad() const { return outcome == Outcome::failed || outcome == Outcome::error; }
  [[nodiscard]] bool checked() const { return outcome && is_judged(*outcome); }
  [[nodiscard]] bool memory_sampled() const { return memory.method == MemoryMethod::sampled; }
};

/// In the order of the run's cases.
std::vector<Figures> figures_of(const Run& run);

}  // namespace gpuqual
