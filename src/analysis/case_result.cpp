#include "analysis/case_result.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "suite/id_parts.hpp"
#include "util/numeric.hpp"

namespace gpuqual {
namespace {

constexpr double giga = 1e9;

bool is_duration(double ms) { return std::isfinite(ms) && ms >= 0; }

double log_time(std::optional<double> ms) {
  // A launch can be too short for the clock, and 0 has no logarithm.
  constexpr double min_ms = 1e-6;
  return ms && is_duration(*ms) ? std::log(std::max(*ms, min_ms)) : std::numeric_limits<double>::quiet_NaN();
}

/// Returns nothing unless both the amount and the time are positive.
std::optional<double> per_second(double amount, std::optional<double> time_ms) {
  return amount > 0 && time_ms && *time_ms > 0 ? std::optional(amount * 1000 / *time_ms) : std::nullopt;
}

void add_determinism(CaseResult& one, const WorkerResult& result) {
  if (result.deterministic) one.deterministic = one.deterministic.value_or(true) && *result.deterministic;
}

void add_outcome(CaseResult& one, CaseRecord& record) {
  const auto* result = record.deciding_result();
  if (result == nullptr) return;
  one.outcome = result->status.outcome;
  one.cause = result->status.cause;
  one.reason = result->status.reason;
  one.repeat = result->repeat;
  one.known_issue = result->known_issue;
  if (auto& check = record.check) {
    one.checks = std::move(check->checks);
    add_determinism(one, *check);
    one.digest = std::move(check->digest);
    one.memory = check->memory;
    one.operand_bytes = one.memory.data_bytes;
    if (const auto least = record.description.min_device_bytes; least > 0 && one.operand_bytes > least)
      one.operand_bytes = least;
    if (check->shrunk) one.shrunk = std::make_shared<const ShrunkCase>(std::move(*check->shrunk));
    if (one.passed() && is_duration(check->first_plan_ms.value_or(-1))) one.first_plan_ms = check->first_plan_ms;
    for (const auto& [name, value] : check->observations) {
      if (name.starts_with(behaviour_prefix)) one.behaviours.emplace(name.substr(behaviour_prefix.size()), value);
    }
  }
  for (const auto& round : record.rounds) {
    if (round.status.went_wrong()) one.checks.insert(one.checks.end(), round.checks.begin(), round.checks.end());
  }
  if (result == record.soak.get() || result == record.screening.get())
    one.checks.insert(one.checks.end(), result->checks.begin(), result->checks.end());
  keep_worst_per_metric(one.checks);
}

/// Returns the median of a time over the rounds that recorded it.
std::optional<double> median_of(const std::vector<const TimingResult*>& rounds,
                                std::optional<double> TimingResult::* field) {
  std::vector<double> values;
  for (const auto* round : rounds) {
    if (const auto& value = round->*field; value && is_duration(*value)) {
      values.reserve(rounds.size());
      values.push_back(*value);
    }
  }
  return median(std::move(values));
}

/// Returns the median over the undisturbed rounds. For an even count, that is the lower of the middle two.
std::optional<std::uint64_t> median_of(const std::vector<const TimingResult*>& rounds,
                                       std::optional<std::uint64_t> ResidentMemory::* field) {
  std::vector<std::uint64_t> values;
  for (const auto* round : rounds) {
    if (const auto& value = round->resident.*field; value && !round->disturbed) values.push_back(*value);
  }
  std::ranges::sort(values);
  return values.empty() ? std::nullopt : std::optional(values[(values.size() - 1) / 2]);
}

void add_round(CaseResult& one, const TimingResult& round, double median_ms) {
  ++one.timed_rounds;
  one.samples += static_cast<std::uint32_t>(round.samples_ms.size());
  if (round.method == TimingMethod::gated) ++one.gated_rounds;
  if (round.method == TimingMethod::events) ++one.events_rounds;
  if (round.method == TimingMethod::host) ++one.host_rounds;
  add_determinism(one, round);
  one.disturbed = one.disturbed || round.disturbed;
  if (round.disturbed) return;
  one.rounds.push_back({.round = round.round,
                        .execution = log_time(median_ms),
                        .mean_execution = log_time(round.mean_ms ? round.mean_ms : mean(round.samples_ms)),
                        .call = log_time(round.call_ms),
                        .planning = log_time(round.plan_ms)});
}

void add_times(CaseResult& one, const CaseRecord& record) {
  std::vector<const TimingResult*> rounds;
  rounds.reserve(record.rounds.size());
  for (const auto& round : record.rounds) {
    const auto& samples = round.samples_ms;
    if (round.status.passed() && !samples.empty() && std::ranges::all_of(samples, is_duration))
      rounds.push_back(&round);
  }
  std::ranges::sort(rounds, {}, &TimingResult::round);
  std::vector<double> medians_ms;
  medians_ms.reserve(rounds.size());
  one.rounds.reserve(rounds.size());
  for (const auto* round : rounds) {
    const auto& samples = round->samples_ms;
    medians_ms.push_back(samples.size() == 1 ? samples.front() : median(samples).value_or(0));
    add_round(one, *round, medians_ms.back());
  }
  one.time_ms = median(medians_ms);
  if (medians_ms.size() > 1 && one.time_ms > 0.0) {
    one.spread = (std::ranges::max(medians_ms) - std::ranges::min(medians_ms)) / one.time_ms.value_or(1);
  }
  one.call_ms = median_of(rounds, &TimingResult::call_ms);
  one.plan_ms = median_of(rounds, &TimingResult::plan_ms);
  one.upload_ms = median_of(rounds, &TimingResult::upload_ms);
  one.download_ms = median_of(rounds, &TimingResult::download_ms);
  one.plan_gpu_bytes = median_of(rounds, &ResidentMemory::plan_gpu_bytes);
  one.plan_host_bytes = median_of(rounds, &ResidentMemory::plan_host_bytes);
  one.gb_per_s = per_second(static_cast<double>(record.description.moved_bytes) / giga, one.time_ms);
  one.gflop_per_s = per_second(record.description.flops / giga, one.time_ms);
}

void add_missing_rounds(CaseResult& one, const CaseRecord& record, const RunSettings& settings) {
  if (!record.timed || settings.check_only) return;
  const auto passed = [](const TimingResult& round) { return round.status.passed(); };
  const auto done = std::ranges::count_if(record.rounds, passed);
  if (done >= settings.rounds) return;
  one.missing_rounds = static_cast<std::uint32_t>(settings.rounds - done);
  const auto skipped = std::ranges::find_if_not(record.rounds, passed);
  if (skipped != record.rounds.end()) one.missing_round_reason = skipped->status.reason;
}

std::optional<ReasonKind> gap_in(const TimingResult& round) {
  if (!round.status.passed())
    return round.status.cause == Cause::busy ? ReasonKind::round_busy : ReasonKind::round_skipped;
  return round.disturbed ? std::optional(ReasonKind::round_disturbed) : std::nullopt;
}

}  // namespace

const Check* CaseResult::find_check(const std::string& metric) const {
  const auto found = std::ranges::lower_bound(checks, metric, {}, &Check::metric);
  return found != checks.end() && found->metric == metric ? &*found : nullptr;
}

std::optional<double> CaseResult::error() const {
  const auto* check = nearest_check();
  return check == nullptr ? std::nullopt : std::optional(check->value);
}

std::optional<double> CaseResult::limit() const {
  const auto* check = nearest_check();
  return check == nullptr ? std::nullopt : std::optional(check->limit);
}

std::optional<std::uint64_t> CaseResult::peak_beyond_data_bytes() const {
  if (!memory.peak_bytes || !memory.data_bytes || *memory.peak_bytes < *memory.data_bytes) return std::nullopt;
  return *memory.peak_bytes - *memory.data_bytes;
}

std::optional<std::uint64_t> CaseResult::work_area_bytes() const {
  if (!memory.peak_bytes || !operand_bytes || *memory.peak_bytes < *operand_bytes) return std::nullopt;
  return *memory.peak_bytes - *operand_bytes;
}

std::uint64_t CaseResult::work_area_without_handles_bytes() const {
  return saturating_sub(work_area_bytes().value_or(0), handle_bytes);
}

std::pair<double, double> CaseResult::range_of(Measure measure) const {
  std::pair range(HUGE_VAL, -HUGE_VAL);
  for (const auto& round : rounds) {
    const double value = round.of(measure);
    if (!std::isnan(value)) range = {std::min(range.first, value), std::max(range.second, value)};
  }
  return range;
}

std::vector<double> CaseResult::log_times(Measure measure) const {
  std::vector<double> values;
  values.reserve(rounds.size());
  for (const auto& round : rounds) {
    if (const double value = round.of(measure); !std::isnan(value)) values.push_back(value);
  }
  return values;
}

std::optional<ReasonKind> gap_of(const CaseRecord& record, const RunSettings& settings) {
  if (record.needs_check()) return record.check ? ReasonKind::cases_left_out_busy : ReasonKind::cases_not_reached;
  if (record.needs_screening()) return record.screening ? gap_in(*record.screening) : ReasonKind::round_not_reached;
  if (!record.timed || !record.deciding_result()->status.passed()) return std::nullopt;
  for (int round = 1; round <= settings.last_round(); ++round) {
    const auto result = std::ranges::find(record.rounds, round, &TimingResult::round);
    if (result == record.rounds.end()) {
      if (round <= settings.rounds) return ReasonKind::round_not_reached;
    } else if (const auto gap = gap_in(*result)) {
      return gap;
    }
  }
  return std::nullopt;
}

CaseResult reduce_case(CaseRecord& record, const RunSettings& settings) {
  auto& description = record.description;
  CaseResult one{.id = std::move(description.id),
                 .family = description.family,
                 .baseline = std::move(description.baseline),
                 .shape = format_shape(description.shape),
                 .elements = description.elements,
                 .size = description.elements,
                 .size_kind = size_kind_of(description.traits),
                 .on_gpu = description.on_gpu,
                 .host_driven = description.host_driven,
                 .whole_card = description.whole_card,
                 .added = record.added,
                 .named = record.named,
                 .screened = record.screened,
                 .calls = record.calls,
                 .timed = record.timed,
                 .shared_gpu = description.on_gpu && record.checked_in_parallel(),
                 .from_survey_run = settings.is_survey(),
                 .gap = gap_of(record, settings)};
  if (one.size_kind) {
    one.size = std::accumulate(description.shape.begin(), description.shape.end(), std::uint64_t{1}, std::multiplies());
  }
  add_outcome(one, record);
  // The time of a wrong answer means nothing.
  if (!one.passed()) return one;
  add_times(one, record);
  one.screening_ms = record.screening_ms();
  one.neighbours = std::move(record.neighbours);
  // Every judgement of a time rests on its rounds.
  if (one.from_survey_run) one.rounds = {};
  add_missing_rounds(one, record, settings);
  return one;
}

}  // namespace gpuqual
