#include "report/case_table.hpp"
#include "report/exports.hpp"
#include "report/machine_table.hpp"
#include "report/markdown.hpp"
#include "report/report.hpp"
#include "report/site/web.hpp"
#include "util/whole_file.hpp"

namespace gpuqual {
namespace {

/// Builds summary.md: a single page without plots, which a CI job can show as its summary.
Page summary_of(const RunResult& run, const RunText& text) {
  constexpr std::size_t most_rows = 5000;
  constexpr std::size_t most_problems = 100;
  auto notes = text.notes;
  notes.push_back(text.fitness);
  Page page{.title = "gpuqual run of " + run.started,
            .sections = {{.blocks = {Paragraph{text.verdict.line(), tone_of(text.verdict.status)}, Bullets{notes}}}}};
  add_problem_sections(page, problem_lists(run.cases, most_problems));
  page.sections.push_back({.title = "Cases", .blocks = {case_table(run.cases, Detail::all, most_rows)}});
  page.sections.push_back({.title = "Machine", .blocks = {machine_table(text.machine)}});
  return page;
}

}  // namespace

void write_reports(const RunResult& run, const std::filesystem::path& directory, Privacy privacy) {
  make_directory(directory);
  const auto run_set = run_set_of(std::vector(1, run), privacy);
  const Contents contents(run_set);
  const auto& published = *run_set.runs.front();
  const auto& text = contents.texts.front();
  auto csv = results_header();
  append_results(csv, published);
  write_whole(directory / "junit.xml", junit_xml(published.cases, text.verdict));
  write_whole(directory / "summary.md", markdown_of(summary_of(published, text)));
  write_whole(directory / "results.csv", csv);
  write_whole(directory / "benchmark.json", benchmark_json(published));
  write_whole(directory / "report.html", single_file(contents));
}

}  // namespace gpuqual
