#include "report/comparison_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/machine_table.hpp"
#include "report/summary/advice.hpp"
#include "report/summary/failures.hpp"
#include "report/summary/job_text.hpp"
#include "report/summary/soak_rows.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

bool compares_gpu_case(const RunPair& runs) {
  return std::ranges::any_of(runs.pairs, [](const auto& pair) { return pair.both_checked() && pair.after->on_gpu; });
}

/// Returns whatever limits the meaning of a pass, so that the verdict's line cannot mislead when it is read alone.
Clauses limits_of_pass(const Comparison& comparison) {
  const auto& runs = comparison.runs;
  std::size_t timed = 0;
  for (const auto& [trend, count] : comparison.trends) timed += count;
  Clauses clauses{fmt::format("{} of {} cases compared, {} timed", comparison.compared, comparison.asked,
                              timed > 0 ? std::to_string(timed) : "none"),
                  SoftwareChange(runs).name};
  if (!compares_gpu_case(runs)) clauses.emplace_back("no GPU case was compared");
  if (runs.left_out > 0) clauses.push_back(counted(runs.left_out, "more case") + " not requested");
  if (const auto accepted = count_where(comparison.findings, [](const Finding& one) { return !one.accepted.empty(); }))
    clauses.push_back(counted(accepted, "finding") + " accepted");
  if (const auto known = runs.count(
          [](const CasePair& pair) { return pair.after != nullptr && pair.after->outcome == Outcome::known; }))
    clauses.push_back(counted(known, "known failure"));
  if (runs.after.settings.memory_bytes) clauses.push_back(memory_clause(runs.after.settings));
  append(clauses, own_known_issues(runs.after.settings));
  return clauses;
}

/// Lists the settings of the GPU and the host that differ, since they can explain a change in time.
Clauses hardware_changes(const RunPair& runs) {
  constexpr std::array items{"max SM clock", "max memory clock", "power limit", "ECC", "MIG", "CPU", "usable CPUs"};
  const auto table = machines_table({{"", runs.before.machine}, {"", runs.after.machine}});
  const auto& columns = table.columns;
  Clauses changes;
  for (std::size_t row = 0; row < table.rows() && !runs.different_gpus(); ++row) {
    if (std::ranges::count(items, columns[0].cells[row]) > 0 && columns[1].cells[row] != columns[2].cells[row])
      changes.push_back(fmt::format("{} {} -> {}", columns[0].cells[row], abridged(columns[1].cells[row]),
                                    abridged(columns[2].cells[row])));
  }
  return changes;
}

Clauses uncompared_work(const Comparison& comparison) {
  const auto& runs = comparison.runs;
  Clauses gaps;
  if (!compares_gpu_case(runs)) gaps.emplace_back("the GPU: no GPU case was checked in both runs");
  // A case that ended in an error was not checked either, but the results already count it.
  const auto errors = runs.count(
      [](const CasePair& pair) { return pair.after != nullptr && pair.after->bad() && !pair.both_checked(); });
  if (comparison.asked > comparison.compared + errors)
    gaps.push_back(count_with_verb(comparison.asked - comparison.compared - errors, "case", "cases") +
                   " that one run skipped or lacks");
  if (runs.left_out > 0) gaps.push_back(count_with_verb(runs.left_out, "case", "cases") + " that you did not select");
  if (const auto measures = uncompared_measures(comparison); !measures.empty() && comparison.compared > 0)
    gaps.push_back(measures.size() == 1 ? measures.front()
                                        : counted(measures.size(), "measure") + " that a run did not record");
  append(gaps, unjudged_memory_clauses(comparison));
  return gaps;
}

}  // namespace

VerdictText verdict_text(const Comparison& comparison) {
  auto text = regression_verdict_text(comparison.verdict.only(comparison.verdict.status()));
  if (comparison.runs.different_gpus()) text.subject = " (different GPUs, not an upgrade)";
  append(text.clauses, job_clauses(comparison));
  if (comparison.verdict.passed()) append(text.clauses, limits_of_pass(comparison));
  return text;
}

Tally tally_of(const Comparison& comparison) {
  const auto& runs = comparison.runs;
  const auto same = comparison.trends.find(Trend::same);
  Tally tally{.findings = pointers_to(comparison.findings),
              .compared = comparison.compared,
              .unchanged_times = same == comparison.trends.end() ? 0 : same->second,
              .with_memory = runs.count([](const CasePair& pair) {
                return pair.both_passed() && pair.before->memory.peak_bytes && pair.after->memory.peak_bytes;
              }),
              .has_plans = std::ranges::count(comparison.times, Measure::planning, &TimeChange::measure) > 0,
              .has_survey = runs.has_survey()};
  const auto reported =
      later_cases(tally.of_kinds({FindingKind::known, FindingKind::changed_symptom, FindingKind::known_unchanged}));
  const std::set<const CaseResult*> has_finding(reported.begin(), reported.end());
  for (const auto& pair : runs.pairs) {
    const bool known = pair.after != nullptr && pair.after->outcome == Outcome::known;
    if (known && !pair.both_checked() && !has_finding.contains(pair.after))
      tally.uncompared_known.push_back(pair.after);
  }
  return tally;
}

void add_reason_rows(Summary& summary, const Verdict& verdict) {
  auto failures = verdict.only(VerdictStatus::fail);
  std::erase_if(failures.reasons, [](const Reason& reason) {
    return reason.kind == ReasonKind::regressions || reason.kind == ReasonKind::cases_failed;
  });
  failures.include(verdict.only(VerdictStatus::bad_input));
  summary.add("Problem", clauses_of(failures), Tone::bad);
  summary.add(verdict.status() == VerdictStatus::no_verdict ? "Why" : "Undecided",
              clauses_of(verdict.only(VerdictStatus::no_verdict)), Tone::open);
}

void add_software_rows(Summary& summary, const RunPair& runs, Clauses gaps) {
  auto change = SoftwareChange(runs);
  append(change.changed, hardware_changes(runs));
  summary.add("Changed", change.changed);
  if (change.changed.empty() || runs.alternated()) summary.add("Unchanged", change.unchanged);
  if (!change.not_compared.empty())
    gaps.insert(gaps.begin(), listed(change.not_compared) + ": both runs used the same version");
  summary.add("Not compared", gaps);
  // A baseline of the first release cannot say whether it had these variables too.
  if (runs.before.is_of_first_release()) append(change.caveats, variable_clauses(runs.after));
  append(change.caveats, own_known_issues(runs.after.settings));
  summary.add("Conditions", change.caveats);
}

Summary summary_of(const Comparison& comparison) {
  const auto& runs = comparison.runs;
  const auto tally = tally_of(comparison);
  Summary summary{.status = comparison.verdict.status(), .subject = comparison_subject(runs)};
  add_tally_rows(summary, tally);
  add_silent_bugs(summary, runs.after);
  add_soak_rows(summary, runs.after);
  add_job_rows(summary, comparison);
  add_reason_rows(summary, comparison.verdict);
  add_software_rows(summary, runs, uncompared_work(comparison));
  auto warnings =
      map_to_vector(warnings_on(comparison), [](const std::string& text) { return Row{"Note", text, Tone::open}; });
  limit_rows(warnings, 4);
  summary.rows.insert(summary.rows.end(), warnings.begin(), warnings.end());
  summary.next = runs.different_gpus()
                     ? "To qualify an upgrade, compare two runs on the same model of GPU."
                     : advice_on(comparison.verdict, tally, SoftwareChange(runs), comparison.noise_after.tolerable());
  return summary;
}

}  // namespace gpuqual
