#include <fmt/format.h>

#include <iostream>

#include "cli/load_runs.hpp"
#include "cli/subcommands.hpp"
#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_view.hpp"
#include "report/report.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {

int report_subcommand(const ReportRequest& request, Privacy privacy) {
  constexpr std::size_t most_rows = 30;
  const auto found = find_runs(request.runs);
  std::vector<RunResult> runs(found.runs.size());
  auto absent = load_runs(found, common_directory(found),
                          [&](std::size_t index, RunResult run) { runs[index] = std::move(run); });
  std::erase_if(runs, [](const RunResult& run) { return run.directory.empty(); });
  if (runs.empty())
    throw UsageError(
        fmt::format("there is nothing to report: {} expected, and none has come", counted(absent.size(), "run")));
  const auto count = runs.size();
  const auto with_baseline = static_cast<std::size_t>(
      std::ranges::count_if(runs, [](const RunResult& run) { return !run.settings.against.empty(); }));
  const auto run_set = run_set_of(std::move(runs), privacy, std::move(absent));
  const auto forms = request.forms.empty() ? std::set{Form::html, Form::markdown, Form::csv} : request.forms;
  const auto first_file = write_report(run_set, forms, request.directory);
  if (const auto& fleet = run_set.fleet) {
    std::cout << terminal_text(fleet_sections(*fleet, gpu_names(*fleet, Privacy::keep), most_rows));
    if (with_baseline > 0) {
      std::cout << fmt::format(
          "This holds GPUs against their peers. For the verdict on the {} with --against, use gpuqual compare.\n",
          counted(with_baseline, "run"));
    }
  }
  std::cout << fmt::format("{} of {}: {}\n", counted(count, "run"), counted(run_set.cases.size(), "case"),
                           printable(first_file.native()));
  return exit_ok;
}

}  // namespace gpuqual
