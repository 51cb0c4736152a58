#include <fmt/format.h>

#include <iostream>

#include "cli/command_line.hpp"
#include "cli/load_runs.hpp"
#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_view.hpp"
#include "report/report.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

int report_subcommand(CommandLine& line) {
  constexpr std::size_t most_rows = 30;
  std::vector<std::string> paths;
  std::vector<std::string> formats;
  std::filesystem::path directory = "report";
  line.set_exit_status_help("0 the report was written, whatever the runs' verdicts; 2 bad usage or an unreadable run.");
  line.add_list("RUN", "", "A run's directory or results.jsonl, or a directory of runs", paths);
  line.add_value("-o,--output", "DIR", "Write the report here (default: report)", store_in(directory));
  line.add_list("--format", "NAMES", "Any of html, markdown and csv, separated by commas (default: all)", formats);
  line.offer_values("--format", {"html", "markdown", "csv"});
  line.add_privacy();
  line.parse();
  std::set<ReportFormat> forms;
  for (const auto& value : formats) {
    for (const auto& name : split(value, ','))
      forms.insert(ReportFormat(format_index(name, {"html", "markdown", "csv"})));
  }
  if (forms.empty()) forms = {ReportFormat::html, ReportFormat::markdown, ReportFormat::csv};

  const auto found = find_runs(paths);
  auto [runs, missing] = load_runs(found, common_directory(found));
  if (runs.empty())
    throw UsageError("there is nothing to report: " + counted(missing.size(), "run") + " expected, and none found");
  const auto count = runs.size();
  const auto with_baseline = static_cast<std::size_t>(
      std::ranges::count_if(runs, [](const RunResult& run) { return !run.settings.against.empty(); }));
  const auto run_set = run_set_of(std::move(runs), line.presentation.privacy, std::move(missing));
  const auto first_file = write_report(run_set, forms, directory);
  if (const auto& fleet = run_set.fleet) {
    std::cout << terminal_text(fleet_sections(*fleet, gpu_names(*fleet, Privacy::keep), most_rows));
    if (with_baseline > 0) {
      std::cout << fmt::format(
          "This compares GPUs with each other. For the verdict on the {} with --against, use gpuqual compare.\n",
          counted(with_baseline, "run"));
    }
  }
  std::cout << fmt::format("{} of {}: {}\n", counted(count, "run"), counted(run_set.cases.size(), "case"),
                           printable(first_file.native()));
  return exit_ok;
}

}  // namespace gpuqual
