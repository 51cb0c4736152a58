#include "analysis/figures.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/median.hpp"

namespace gpuqual {
namespace {

constexpr double giga = 1e9;

std::optional<double> ratio(std::optional<double> above, std::optional<double> below) {
  if (!above || !below || !std::isfinite(*above / *below)) return std::nullopt;
  return *above / *below;
}

/// Empty unless there is both an amount and a time.
std::optional<double> per_second(double amount, std::optional<double> time_ms) {
  return amount > 0 ? ratio(amount * 1000, time_ms) : std::nullopt;
}

std::vector<double> medians_ms(const std::vector<TimedRound>& rounds) {
  std::vector<double> medians(rounds.size());
  std::ranges::transform(rounds, medians.begin(), &TimedRound::median_ms);
  return medians;
}

std::optional<double> median_of(const std::vector<TimedRound>& rounds, std::optional<double> TimingResult::* field) {
  std::vector<double> values;
  for (const auto& round : rounds) {
    const auto& value = round.result->*field;
    if (value && is_duration(*value)) values.push_back(*value);
  }
  return median(std::move(values));
}

std::optional<double> time_ms_of(const CaseRecord* record) {
  return record == nullptr ? std::nullopt : median(medians_ms(timed_rounds(*record)));
}

std::optional<double> gb_per_s_of(const CaseRecord& record, std::optional<double> time_ms) {
  return per_second(static_cast<double>(record.description.moved_bytes) / giga, time_ms);
}

std::optional<double> gflop_per_s_of(const CaseRecord& record, std::optional<double> time_ms) {
  return per_second(record.description.flops / giga, time_ms);
}

bool planned_by_estimate(const CaseRecord& record) {
  if (!record.check) return false;
  const auto planner = record.check->observations.find(fftw_planner_key);
  return planner != record.check->observations.end() && planner->second == "estimate";
}

void add_outcome(Figures& figures, const CaseRecord& record) {
  const auto* result = record.deciding_result();
  if (result == nullptr) {
    figures.reason = "not run";
    return;
  }
  figures.outcome = result->status.outcome;
  figures.cause = result->status.cause;
  figures.reason = result->status.reason;
  figures.repeat = result->repeat;
  figures.known_issue = result->known_issue;
  if (const auto* nearest = nearest_to_limit(result->checks)) {
    figures.metric = nearest->metric;
    figures.error = nearest->value;
    figures.limit = nearest->limit;
  }
}

void add_memory(Figures& figures, const MemoryUse& memory) {
  figures.memory = memory;
  if (memory.peak_bytes && memory.data_bytes && *memory.peak_bytes >= *memory.data_bytes) {
    figures.peak_beyond_data_bytes = *memory.peak_bytes - *memory.data_bytes;
  }
}

void add_times(Figures& figures, const CaseRecord& record) {
  const auto rounds = timed_rounds(record);
  const auto medians = medians_ms(rounds);
  figures.time_ms = median(medians);
  if (medians.size() > 1) {
    figures.spread = ratio(std::ranges::max(medians) - std::ranges::min(medians), figures.time_ms);
  }
  figures.timing_method = fmt::format("{}", fmt::join(timing_methods(record), "+"));
  figures.plan_ms = median_of(rounds, &TimingResult::plan_ms);
  figures.upload_ms = median_of(rounds, &TimingResult::upload_ms);
  figures.download_ms = median_of(rounds, &TimingResult::download_ms);
  if (record.check && figures.outcome == Outcome::passed) figures.first_plan_ms = record.check->first_plan_ms;
  figures.disturbed = std::ranges::any_of(rounds, [](const TimedRound& round) { return round.result->disturbed; });
  figures.gb_per_s = gb_per_s_of(record, figures.time_ms);
  figures.gflop_per_s = gflop_per_s_of(record, figures.time_ms);
}

void add_timing_gap(Figures& figures, const CaseRecord& record, const RunSettings& settings) {
  if (!record.timed || settings.check_only || figures.outcome != Outcome::passed) return;
  const auto done = std::ranges::count_if(record.rounds, [](const TimingResult& one) { return one.status.passed(); });
  if (done >= settings.rounds) return;
  const auto skipped =
      std::ranges::find_if(record.rounds, [](const TimingResult& one) { return !one.status.passed(); });
  figures.timing_gap =
      fmt::format("{}: {}", done == 0 ? "not timed" : fmt::format("timed in {} of {} rounds", done, settings.rounds),
                  skipped == record.rounds.end() ? "the run ended first" : skipped->status.reason);
}

void add_fma_share(Figures& figures, const CaseRecord* fma) {
  if (!figures.on_gpu || !figures.gflop_per_s || fma == nullptr) return;
  figures.fma_share = ratio(figures.gflop_per_s, gflop_per_s_of(*fma, time_ms_of(fma)));
}

void add_speedup(Figures& figures, const CaseRecord* baseline) {
  if (baseline == nullptr || baseline->description.id == figures.id) return;
  figures.speedup = ratio(time_ms_of(baseline), figures.time_ms);
  figures.baseline_untuned = figures.speedup && planned_by_estimate(*baseline);
}

}  // namespace

std::vector<TimedRound> timed_rounds(const CaseRecord& record) {
  const auto* result = record.deciding_result();
  if (result == nullptr || !result->status.passed()) return {};
  std::vector<TimedRound> rounds;
  for (const auto& round : record.rounds) {
    if (!round.status.passed() || !std::ranges::all_of(round.samples_ms, is_duration)) continue;
    if (const auto ms = median(round.samples_ms)) rounds.push_back({.result = &round, .median_ms = *ms});
  }
  std::ranges::sort(rounds, {}, [](const TimedRound& round) { return round.result->round; });
  return rounds;
}

std::set<std::string> timing_methods(const CaseRecord& record) {
  std::set<std::string> methods;
  for (const auto& round : timed_rounds(record)) methods.emplace(name_of(round.result->method));
  return methods;
}

std::vector<Figures> figures_of(const Run& run) {
  const auto* copy = run.find(std::string(copy_case_id));
  const auto copy_gb_per_s = copy == nullptr ? std::nullopt : gb_per_s_of(*copy, time_ms_of(copy));

  std::vector<Figures> all;
  all.reserve(run.cases().size());
  for (const auto& record : run.cases()) {
    const auto& description = record.description;
    Figures figures{
        .id = description.id, .family = description.family, .on_gpu = description.on_gpu, .added = record.added};
    add_outcome(figures, record);
    if (record.check) add_memory(figures, record.check->memory);
    add_times(figures, record);
    add_timing_gap(figures, record, run.settings());
    if (description.on_gpu) figures.copy_share = ratio(figures.gb_per_s, copy_gb_per_s);
    add_fma_share(figures, run.find(fma_case_id(description)));
    add_speedup(figures, run.find(description.baseline));
    all.push_back(std::move(figures));
  }
  return all;
}

}  // namespace gpuqual
