#include <fmt/core.h>

#include "core/whole_file.hpp"
#include "gpuqual/errors.hpp"
#include "report/exports.hpp"
#include "report/page.hpp"
#include "report/report.hpp"

namespace gpuqual {

void write_reports(const Run& run, const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));

  const auto cases = figures_of(run);
  const auto verdict = judge_run(run);
  const auto page = page_of(run, cases, verdict);
  write_whole(folder / "junit.xml", junit_xml(cases, verdict));
  write_whole(folder / "summary.md", markdown_page(page));
  write_whole(folder / "results.csv", results_csv(run, cases));
  write_whole(folder / "benchmark.json", benchmark_json(run));
  write_whole(folder / "report.html", html_page(page));
}

}  // namespace gpuqual
