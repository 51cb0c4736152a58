#include "analysis/compare/coverage.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "analysis/libraries.hpp"
#include "analysis/thresholds.hpp"
#include "suite/id_parts.hpp"

namespace gpuqual {
namespace {

struct RecordedValueRule {
  std::string_view name;
  bool (*has)(const RunResult&, const CaseResult&);
  bool from_timing = false;
};

/// The rules are indexed by `RecordedValue`.
constexpr auto value_rules = std::to_array<RecordedValueRule>({
    {"peak_bytes", [](const RunResult&, const CaseResult& one) { return one.memory.peak_bytes.has_value(); }},
    {"leaked_bytes", [](const RunResult&, const CaseResult& one) { return one.memory.leaked_bytes.has_value(); }},
    {"reported_bytes", [](const RunResult&, const CaseResult& one) { return one.memory.reported_bytes.has_value(); }},
    {"process_bytes", [](const RunResult&, const CaseResult& one) { return one.memory.process_bytes.has_value(); }},
    {"first_plan_ms", [](const RunResult&, const CaseResult& one) { return one.first_plan_ms.has_value(); }},
    {"call_ms",
     [](const RunResult&, const CaseResult& one) {
       return one.call_ms && one.log_times(Measure::call).size() == one.rounds.size();
     },
     true},
    {"plan_gpu_bytes", [](const RunResult&, const CaseResult& one) { return one.plan_gpu_bytes.has_value(); }, true},
    {"plan_host_bytes", [](const RunResult&, const CaseResult& one) { return one.plan_host_bytes.has_value(); }, true},
    {"process_gpu_bytes",
     [](const RunResult& run, const CaseResult& one) { return one.on_gpu && run.process_gpu_bytes; }, true},
    {"process_host_bytes",
     [](const RunResult& run, const CaseResult& one) { return one.on_gpu && run.process_host_bytes; }, true},
    {"deterministic", [](const RunResult&, const CaseResult& one) { return one.deterministic.has_value(); }, true},
});

std::optional<ReasonKind> lack_of_evidence(const RunPair& runs) {
  if (!runs.have_cases_in_common()) return ReasonKind::no_common_case;
  const auto any = [&](const auto& holds) {
    return std::ranges::any_of(runs.pairs, [&](const CasePair& pair) { return runs.asked_for(pair) && holds(pair); });
  };
  if (!any([](const CasePair& pair) { return pair.both_checked(); })) return ReasonKind::no_case_compared;
  const bool gpu_expected = runs.after.settings.require_gpu ||
                            any([](const CasePair& pair) { return pair.after->on_gpu && pair.after->checked(); });
  if (gpu_expected && !any([](const CasePair& pair) { return pair.after->on_gpu && pair.both_checked(); })) {
    return ReasonKind::no_gpu_case_compared;
  }
  return std::nullopt;
}

/// True if the runs are the two sides of `ab` with two builds of a plugin.
bool compares_plugins(const RunPair& runs) {
  return runs.alternated() && runs.before.settings.plugins != runs.after.settings.plugins;
}

/// Adds a reason if the baseline lacks, skipped or did not time too many of the later run's cases.
void add_incomplete_baseline(Verdict& verdict, const RunPair& runs) {
  const auto in_both = runs.count(&CasePair::in_both);
  // Suites gain cases from one release to the next, so a baseline may lack a tenth of them. Two builds of a plugin run
  // the same selection, so every case must be compared.
  const auto only_later = runs.count([](const CasePair& pair) { return pair.is_new() && pair.after->checked(); });
  if (10 * only_later > in_both + only_later || (only_later > 0 && compares_plugins(runs)))
    verdict.add_count(ReasonKind::baseline_lacks_cases, only_later, in_both + only_later);
  const auto skipped = runs.count([](const CasePair& pair) {
    return pair.in_both() && pair.after->passed() && pair.before->has_outcome() && pair.before->skipped();
  });
  if (too_many(skipped, in_both)) verdict.add_count(ReasonKind::baseline_skipped_cases, skipped);
  // A case named on the command line is always timed, even if the baseline's suite only checked it.
  const auto timed = runs.count([](const CasePair& pair) { return pair.in_both() && !pair.after->rounds.empty(); });
  const auto untimed = runs.narrowed && !runs.before.settings.check_only ? 0 : runs.count(&CasePair::newly_timed);
  if (too_many(untimed, timed)) verdict.add_count(ReasonKind::baseline_untimed_cases, untimed);
}

/// Adds a reason for each family of a plugin whose cases were all skipped. Only such families have a dot in their name.
void add_unused_plugins(Verdict& verdict, const RunPair& runs) {
  std::map<std::string, bool> ran;
  for (const auto& pair : runs.pairs) {
    if (pair.in_both() && is_plugin_family(pair.after->family)) ran[pair.after->family] |= pair.both_checked();
  }
  for (const auto& [family, any] : ran) {
    if (!any) verdict.add({.kind = ReasonKind::plugin_unused, .subject = family});
  }
}

void add_value_coverage(Coverage& coverage, const RunPair& runs, RecordedValue value) {
  const auto& rule = value_rules.at(static_cast<std::size_t>(value));
  std::size_t only_before = 0;
  std::size_t only_after = 0;
  for (const auto& pair : runs.pairs) {
    if (!(rule.from_timing ? pair.both_timed() : pair.both_passed())) continue;
    const bool before = rule.has(runs.before, *pair.before);
    if (before != rule.has(runs.after, *pair.after)) ++(before ? only_before : only_after);
  }
  const bool too_new = value >= RecordedValue::call_time && runs.after.is_of_first_release();
  if (only_before > 0 && !too_new) {
    coverage.verdict.add(
        {.kind = ReasonKind::stopped_measuring, .count = only_before, .subject = std::string(rule.name)});
  } else if (value == RecordedValue::peak) {
    coverage.verdict.add_count(ReasonKind::baseline_lacks_peak, only_after);
  } else if (only_before + only_after > 0) {
    coverage.not_compared.push_back(value);
  }
}

void add_vanished_checks(Verdict& verdict, const RunPair& runs) {
  Reason reason{.kind = ReasonKind::checks_vanished};
  for (const auto& pair : runs.pairs) {
    // Which checks a case can make may depend on what the library does, and such a change is reported as behaviour.
    if (!pair.both_passed() || pair.behaviour_changed()) continue;
    const auto gone = std::ranges::find_if(
        pair.before->checks, [&](const Check& check) { return pair.after->find_check(check.metric) == nullptr; });
    if (gone == pair.before->checks.end() || reason.count++ > 0) continue;
    reason.subject = pair.after->id;
    reason.names = {gone->metric};
  }
  if (reason.count > 0) verdict.add(std::move(reason));
}

}  // namespace

std::string_view name_of(RecordedValue value) { return value_rules.at(static_cast<std::size_t>(value)).name; }

Coverage coverage_of(const RunPair& runs) {
  Coverage coverage;
  auto& verdict = coverage.verdict;
  if (const auto lack = lack_of_evidence(runs)) {
    verdict.add({.kind = *lack});
    return coverage;
  }
  if (runs.before.settings.is_survey()) verdict.add({.kind = ReasonKind::survey, .run = RunRole::earlier});
  if (runs.after.settings.is_survey()) verdict.add({.kind = ReasonKind::survey, .run = RunRole::later});
  if (runs.has_survey()) return coverage;
  add_incomplete_baseline(verdict, runs);
  for (std::size_t index = 0; index < value_rules.size(); ++index)
    add_value_coverage(coverage, runs, static_cast<RecordedValue>(index));
  verdict.add_count(ReasonKind::memory_method_differs, runs.count([](const CasePair& pair) {
    return pair.memory_sampled() && pair.before->memory.method != pair.after->memory.method;
  }));
  add_vanished_checks(verdict, runs);
  if (compares_plugins(runs)) add_unused_plugins(verdict, runs);
  // A `--toolkit` that two builds of a plugin share is not what is being compared, so it may go unused.
  if (runs.alternated() && !compares_plugins(runs) &&
      (toolkit_went_unused(runs.before) || toolkit_went_unused(runs.after))) {
    verdict.add({.kind = ReasonKind::toolkit_unused});
  }
  return coverage;
}

}  // namespace gpuqual
