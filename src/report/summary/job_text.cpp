#include "report/summary/job_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <utility>

#include "analysis/job/job_time.hpp"
#include "analysis/ranges.hpp"
#include "calls/lost_calls.hpp"
#include "report/cell_text.hpp"
#include "report/finding_text.hpp"
#include "report/summary/failures.hpp"
#include "report/summary/software.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t max_job_rows = 5;
constexpr std::size_t max_job_names = 3;

std::string calls_text(std::uint64_t calls) { return count_with_verb(calls, "call", "calls"); }

std::string signed_duration(double ms) { return (ms < 0 ? "-" : "+") + duration_of(std::abs(ms)); }

Clauses job_bug_clauses(const CaseList& failures) {
  std::map<std::string, std::set<std::string>> titles_by_library;
  for (const auto* one : failures) {
    if (!one->calls || !one->issue || !one->bad()) continue;
    const auto& issue = *one->issue;
    titles_by_library[issue.library].insert(abridged(as_clause(issue.title.empty() ? issue.description : issue.title)));
  }
  return map_to_vector(titles_by_library, [](const auto& entry) {
    const auto& [library, titles] = entry;
    return fmt::format("the job hits {}known {} bug{} ({})", titles.size() == 1 ? "a " : "", library_name(library),
                       titles.size() == 1 ? "" : "s", some_of({titles.begin(), titles.end()}, max_job_names));
  });
}

/// Says what a figure for the job does not include, as in "; that leaves out 3 of its cases".
std::string omissions_text(std::size_t cases, const RunResult& run) {
  Clauses parts;
  if (cases > 0) parts.push_back(grouped(cases) + " of its cases");
  if (!run.settings.uncovered_calls.empty()) parts.emplace_back("its uncovered calls");
  return parts.empty() ? "" : "; that leaves out " + listed(parts);
}

std::string job_ratio_text(const JobChange& job) {
  auto text = change_text(job.ratio().value_or(1));
  if (const auto& interval = job.interval)
    text += fmt::format(" ({} to {})", change_text(interval->low), change_text(interval->high));
  if (job.is_clear()) return text + ", most of it in " + counted(job.main_parts, "case");
  return text + (job.interval ? ", which is no clear change" : ", with too few rounds for an interval");
}

void add_cliff_row(Summary& summary, const RunResult& run, const JobTime& job) {
  const auto cliffs = job_cliffs_of(run);
  if (cliffs.empty()) return;
  std::set<const CaseResult*> cases;
  double ms = 0;
  for (const auto& cliff : cliffs) {
    if (cases.insert(cliff.subject).second) ms += job_ms_of(*cliff.subject, run).value_or(0);
  }
  Clauses clauses{
      fmt::format("{} on a cliff", count_with_verb(cases.size(), "case of the job sits", "cases of the job sit"))};
  if (ms > 0) clauses.back() += fmt::format(", with {} of its time", percent(job.share_of(ms), 0));
  for (const auto& cliff : std::span(cliffs).first(std::min(cliffs.size(), max_job_names)))
    clauses.push_back(fmt::format("{} takes {}", abridged(cliff.subject->id), job_cliff_text(cliff)));
  if (cliffs.size() > max_job_names) clauses.emplace_back("the report's Job page has the rest");
  summary.add("Cliffs", clauses, Tone::open);
}

void add_uncovered_row(Summary& summary, const RunResult& run) {
  constexpr std::size_t max_functions = 8;
  auto uncovered = run.settings.uncovered_calls;
  Clauses clauses;
  if (uncovered.erase(calls::lost_calls_name) > 0)
    clauses.emplace_back("the recording lost an unknown number of calls");
  if (!uncovered.empty()) {
    std::vector<std::pair<std::string, std::uint64_t>> functions(uncovered.begin(), uncovered.end());
    std::ranges::stable_sort(functions, std::greater(), [](const auto& function) { return function.second; });
    const auto coverage = call_coverage_of(run);
    const auto names = map_to_vector(functions, [](const auto& function) {
      return fmt::format("{} ({})", abridged(function.first), grouped(function.second));
    });
    clauses.push_back(fmt::format("no case tests {} of the job's {}: {}", grouped(coverage.uncovered),
                                  calls_text(coverage.all), some_of(names, max_functions)));
  }
  summary.add("Uncovered", clauses, Tone::open);
}

/// Adds the rows that describe one run's job, apart from its time.
void add_job_caveats(Summary& summary, const RunResult& run, const std::optional<JobTime>& job) {
  if (job) add_cliff_row(summary, run, *job);
  add_uncovered_row(summary, run);
}

void add_row_to(Table& table, const CaseResult& one, std::vector<std::string> cells) {
  table.columns.front().add(one.id, Tone::plain, {Link::To::one_case, one.id});
  for (std::size_t index = 0; index < cells.size(); ++index) table.columns.at(index + 1).add(std::move(cells[index]));
}

Table empty_job_table(std::initializer_list<const char*> number_headings) {
  Table table{.columns = {{"case", Column::Style::id}}};
  for (const auto* heading : number_headings) table.columns.push_back({heading, Column::Style::number});
  return table;
}

}  // namespace

std::string job_cliff_text(const JobCliff& cliff) {
  if (cliff.good_id.empty()) {
    return fmt::format("{} of work area for {} of data", format_bytes(cliff.subject->work_area_without_handles_bytes()),
                       format_bytes(cliff.subject->operand_bytes.value_or(0)));
  }
  return fmt::format("{:.1f}x the {} per element of {}", cliff.factor, name_of(cliff.cost), abridged(cliff.good_id));
}

Clauses job_clauses(const RunResult& run) {
  const auto job = job_time_of(run);
  if (!job) return {};
  auto clauses = job_bug_clauses(map_to_vector(run.cases, [](const CaseResult& one) { return &one; }));
  if (!job->parts.empty()) {
    clauses.push_back(fmt::format("library time of this {}: {}{}", run.settings.shard ? "shard" : "job",
                                  duration_of(job->total_ms), omissions_text(job->left_out(), run)));
  }
  return clauses;
}

Clauses job_clauses(const Comparison& comparison) {
  const auto& job = comparison.job;
  if (!job) return {};
  CaseList failures;
  for (const auto& finding : comparison.findings) {
    if (is_failure(finding.kind) && finding.accepted.empty()) failures.push_back(finding.pair.after);
  }
  auto clauses = job_bug_clauses(failures);
  if (job->ratio()) {
    clauses.push_back(fmt::format("library time of this job: {}{}", job_ratio_text(*job),
                                  omissions_text(job->left_out, comparison.runs.after)));
  }
  return clauses;
}

void add_job_rows(Summary& summary, const RunResult& run) {
  const auto job = job_time_of(run);
  if (job) {
    Clauses clauses{fmt::format("{} in {}", calls_text(job->calls), count_with_verb(job->cases, "case", "cases"))};
    clauses.push_back(job->parts.empty() ? "none has a time" : "library time " + duration_of(job->total_ms));
    if (!job->parts.empty() && job->left_out() > 0)
      clauses.back() +=
          ", without " + count_with_verb(job->left_out(), "case that has no time", "cases that have no time");
    if (job->only_screened > 0) {
      clauses.push_back(fmt::format("{} of it is in {} only screened", percent(job->share_of(job->only_screened_ms), 1),
                                    count_with_verb(job->only_screened, "case that was", "cases that were")));
    }
    summary.add("Job", clauses);
  }
  add_job_caveats(summary, run, job);
}

void add_job_rows(Summary& summary, const Comparison& comparison) {
  if (const auto& job = comparison.job; job && job->ratio()) {
    Clauses clauses{fmt::format("library time {} -> {}: {}", duration_of(job->before_ms), duration_of(job->after_ms),
                                job_ratio_text(*job))};
    if (job->left_out > 0)
      clauses.push_back(count_with_verb(job->left_out, "case is", "cases are") +
                        " left out, for lack of a time in both runs");
    summary.add("Job", clauses);
  } else if (job) {
    summary.add("Job", {"none of its cases has a time in both runs"});
  }
  add_job_caveats(summary, comparison.runs.after, job_time_of(comparison.runs.after));
}

RowList job_case_rows(const RunResult& run) {
  RowList rows{.title = "Where the job's library time goes"};
  const auto job = job_time_of(run).value_or(JobTime{});
  const auto count = count_making_up_most(map_to_vector(job.parts, &JobTime::Part::ms), job.total_ms);
  for (const auto& [one, ms] : std::span(job.parts).first(std::min(count, max_job_rows))) {
    rows.items.push_back(
        {.label = percent(job.share_of(ms), 1),
         .text = fmt::format("{}: {} in {}", abridged(one->id), duration_of(ms), calls_text(one->calls.value_or(0))),
         .id = one->id});
  }
  return rows;
}

RowList job_case_rows(const Comparison& comparison) {
  RowList rows{.title = "What changed the job's library time"};
  const auto& job = comparison.job;
  if (!job || !job->is_clear()) return rows;
  for (const auto& part : std::span(job->parts).first(std::min(job->main_parts, max_job_rows))) {
    const auto& id = part.pair.after->id;
    rows.items.push_back({.label = fmt::format("{:+.1f}%", 100 * part.added_ms() / job->before_ms),
                          .text = fmt::format("{}: {} -> {} in {}", abridged(id), duration_of(part.before_ms),
                                              duration_of(part.after_ms), calls_text(part.calls)),
                          .id = id});
  }
  return rows;
}

Table job_table(const RunResult& run, std::size_t most) {
  auto table = empty_job_table({"calls", "each, ms", "in all, ms", "share", "so far"});
  const auto job = job_time_of(run).value_or(JobTime{});
  double so_far_ms = 0;
  for (const auto& [one, ms] : std::span(job.parts).first(std::min(job.parts.size(), most))) {
    so_far_ms += ms;
    const auto calls = one->calls.value_or(1);
    add_row_to(table, *one,
               {grouped(calls), (one->time_ms ? "" : "≈") + decimal(ms / static_cast<double>(calls)), decimal(ms),
                percent(job.share_of(ms), 1), percent(job.share_of(so_far_ms), 1)});
  }
  if (job.only_screened > 0)
    table.legend.emplace_back("≈ only screened: the time is from a few launches in one process.");
  if (run.timer_ms)
    table.legend.push_back(fmt::format("The timer's own {} is taken off each GPU call.", duration_of(*run.timer_ms)));
  if (job.parts.size() > most)
    table.legend.push_back(fmt::format("results.csv has {} more.", grouped(job.parts.size() - most)));
  return table;
}

Table job_table(const Comparison& comparison, std::size_t most) {
  auto table = empty_job_table({"calls", "before, ms", "after, ms", "change", "of the job"});
  table.title = "The job's library time, by case";
  const auto& job = comparison.job;
  if (!job || !job->ratio()) return table;
  auto parts = job->parts;
  std::ranges::stable_sort(parts, std::greater(),
                           [](const JobChange::Part& part) { return std::abs(part.added_ms()); });
  for (const auto& part : std::span(parts).first(std::min(parts.size(), most))) {
    add_row_to(table, *part.pair.after,
               {grouped(part.calls), decimal(part.before_ms), decimal(part.after_ms), signed_duration(part.added_ms()),
                fmt::format("{:+.2f}%", 100 * part.added_ms() / job->before_ms)});
  }
  if (parts.size() > most)
    table.legend.push_back(fmt::format("The JSON form has {} more.", grouped(parts.size() - most)));
  return table;
}

}  // namespace gpuqual
