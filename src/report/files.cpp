#include "core/whole_file.hpp"
#include "report/case_table.hpp"
#include "report/exports.hpp"
#include "report/machine_table.hpp"
#include "report/markdown.hpp"
#include "report/report.hpp"
#include "report/site/web.hpp"

namespace gpuqual {
namespace {

/// One file without plots, which a CI job can show as its summary.
Page summary_of(const SurveyedRun& run) {
  constexpr std::size_t most_rows = 5000;
  constexpr std::size_t most_problems = 100;
  auto notes = run.verdict.notes;
  notes.push_back(run.verdict.fitness);
  Page page{.title = "gpuqual run of " + run.summary.started,
            .sections = {
                {.blocks = {Paragraph{run.verdict.line, tone_of_verdict(run.verdict.exit_status)}, Bullets{notes}}}}};
  add_problem_sections(page, problem_lists(run.figures, most_problems));
  page.sections.push_back({.title = "Cases", .blocks = {case_table(run.figures, Detail::all, most_rows)}});
  page.sections.push_back({.title = "Machine", .blocks = {machine_table(run.machine)}});
  return page;
}

}  // namespace

void write_reports(const Run& run, const std::filesystem::path& folder, Privacy privacy) {
  make_folder(folder);
  std::vector<SurveyedRun> runs;
  runs.push_back(surveyed(run, privacy));
  const auto survey = survey_of(std::move(runs), privacy);
  const auto& only = *survey.runs.front();
  auto csv = results_header();
  append_results(csv, only);
  write_whole(folder / "junit.xml", junit_xml(only.figures, only.verdict));
  write_whole(folder / "summary.md", markdown_of(summary_of(only)));
  write_whole(folder / "results.csv", csv);
  write_whole(folder / "benchmark.json", benchmark_json(run, only.figures));
  write_whole(folder / "report.html", single_file(Contents(survey)));
}

}  // namespace gpuqual
