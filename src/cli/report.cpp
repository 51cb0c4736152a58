#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>

#include "analysis/ranges.hpp"
#include "cli/case_filter.hpp"
#include "cli/command_line.hpp"
#include "cli/load_runs.hpp"
#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_view.hpp"
#include "report/report.hpp"
#include "report/site/answer.hpp"
#include "report/site/pages.hpp"
#include "util/exit_status.hpp"
#include "util/files.hpp"
#include "util/terminal.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::set<ReportFormat> report_formats(const std::vector<std::string>& values) {
  std::set<ReportFormat> forms;
  for (const auto& value : values) {
    for (const auto& name : split(value, ','))
      forms.insert(ReportFormat(format_index(name, {"html", "markdown", "csv"})));
  }
  if (forms.empty()) return {ReportFormat::html, ReportFormat::markdown, ReportFormat::csv};
  return forms;
}

/// Removes and returns the arguments that name no file. If none names one they all stay, to be reported as missing.
std::vector<std::string> take_non_paths(std::vector<std::string>& arguments) {
  const auto others = std::ranges::stable_partition(arguments, [](const std::string& argument) {
    std::error_code error;
    return std::filesystem::symlink_status(argument, error).type() != std::filesystem::file_type::not_found;
  });
  if (others.size() == arguments.size()) return {};
  std::vector<std::string> taken(others.begin(), others.end());
  arguments.resize(arguments.size() - taken.size());
  return taken;
}

/// True if the text starts as a size does, or with a family that one of the runs has.
bool looks_like_case(const std::string& text, const RunList& runs) {
  if (text.starts_with('{') || (!text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) != 0))
    return true;
  const auto family = lower_case(text.substr(0, text.find('/')));
  return std::ranges::any_of(runs, [&](const RunResult* run) {
    return std::ranges::find(run->cases, family, &CaseResult::family) != run->cases.end();
  });
}

/// Throws UsageError for an argument that is more likely a mistyped path, since the report would lack that run.
void require_cases(const std::vector<std::string>& arguments, const RunList& runs) {
  for (const auto& argument : arguments) {
    if (!looks_like_case(argument, runs))
      throw UsageError(fmt::format("{}: No such file or directory, and no run has such a case. Check the path.",
                                   printable(argument)));
  }
  at_origin("an argument is neither an existing path nor a valid case: ",
            [&] { const CaseFilter parsed({.selection = {.patterns = arguments}}); });
}

/// Restricts the runs to the selected cases, which include the `bare` arguments. Returns the names of the selection.
std::vector<std::string> restrict_to_selection(std::vector<RunResult>& runs, Request request,
                                               const std::vector<std::string>& bare) {
  const auto all = map_to_vector(runs, [](const RunResult& run) { return &run; });
  require_cases(bare, all);
  auto& patterns = request.selection.patterns;
  patterns.insert(patterns.end(), bare.begin(), bare.end());
  const CaseFilter filter(request);
  at_origin(bare.empty() ? "" : fmt::format("{} is not an existing path, and ", abridged(bare.front())),
            [&] { filter.require_match(all); });
  for (auto& run : runs) filter.apply(run);
  auto names = patterns;
  // The directory of a suite's file may be private.
  for (const auto& suite : request.selection.suites)
    names.push_back("the suite " + std::filesystem::path(suite).filename().string());
  return names;
}

/// Reads the accept files that the runs were judged with. One that is gone only makes the report stricter.
void read_accept_files_of(const std::vector<RunResult>& runs, ReportOptions& options) {
  std::set<std::string> files;
  for (const auto& run : runs) files.insert(run.settings.accept_files.begin(), run.settings.accept_files.end());
  for (const auto& file : files) {
    try {
      options.entries_by_file.emplace(file, read_acceptance_files({file}));
    } catch (const UsageError& unreadable) {
      print_message(fmt::format("the report lacks a run's accepted changes: {}. Name a copy of the file with --accept.",
                                as_clause(unreadable.what())),
                    TextStyle::yellow);
    }
  }
}

void print_answer(const RunSet& run_set, const Terminal& terminal) {
  constexpr std::size_t most_rows = 30;
  if (const auto notice = selection_notice(run_set); !notice.empty()) std::cout << line_of(notice) << '\n';
  if (const auto& fleet = run_set.fleet)
    std::cout << terminal_text(fleet_sections(*fleet, gpu_names(*fleet, Privacy::keep), most_rows), terminal);
  std::cout << terminal_text(answer_sections(run_set), terminal);
}

}  // namespace

int report_subcommand(CommandLine& line) {
  std::vector<std::string> paths;
  std::vector<std::string> formats;
  std::filesystem::path directory = "report";
  ReportOptions options;
  auto& selection = line.request.selection;
  line.set_exit_status_help("0 the report was written, whatever the runs' verdicts; 2 bad usage or an unreadable run.");
  line.add_list("RUN", "",
                "A run's directory or results.jsonl, or a directory of runs.\nAn argument that is no existing path is "
                "read as a --case",
                paths);
  line.add_value("-o,--output", "DIR", "Write the report here (default: report)", store_in(directory));
  line.add_list("--format", "NAMES", "Any of html, markdown and csv, separated by commas (default: all)", formats);
  line.offer_values("--format", {"html", "markdown", "csv"});
  line.add_value("--title", "TEXT", "The title of the report", store_in(options.title));
  line.add_list(
      "--threshold", "[planning:][PATTERN:]PERCENT",
      "The smallest slowdown that is a regression, as in compare\n(default: what the later run was made with)",
      options.thresholds);
  line.add_list(
      "--accept", "FILE",
      "Accept the reviewed changes in FILE, and show their reasons\n(default: what the later run was made with)",
      options.accept_files);
  line.add_list("--case", "PATTERN", "Report only these cases: an id, a pattern or an FFT size", selection.patterns);
  line.add_list("--suite", "NAME_OR_FILE", "Report only the cases of a built-in suite or a file", selection.suites);
  line.add_allow_skips();
  line.add_privacy();
  line.parse();
  const auto forms = report_formats(formats);
  // A mistake in these must be reported even if there is no upgrade to apply them to.
  const Thresholds parsed(options.thresholds);
  for (const auto& file : options.accept_files) options.entries_by_file.emplace(file, read_acceptance_files({file}));

  const auto bare_cases = take_non_paths(paths);
  const auto found = find_runs(paths);
  auto [runs, missing] = load_runs(found, common_directory(found));
  if (runs.empty())
    throw UsageError("there is nothing to report: " + counted(missing.size(), "run") + " expected, and none found");
  options.selection = restrict_to_selection(runs, line.request, bare_cases);
  if (line.request.allow_skips) {
    for (auto& run : runs) run.settings.allow_skips = true;
  }
  if (options.accept_files.empty()) read_accept_files_of(runs, options);
  const auto count = runs.size();
  const auto with_baseline = count_where(runs, [](const RunResult& run) { return !run.settings.against.empty(); });
  const auto run_set = run_set_of(std::move(runs), line.presentation.privacy, std::move(missing), std::move(options));
  const auto first_file = write_report(run_set, forms, directory);
  for (const auto& note : unused_criteria_notes(run_set)) print_message(note, TextStyle::yellow);
  print_answer(run_set, line.presentation.terminal);
  if (run_set.fleet && with_baseline > 0) {
    std::cout << fmt::format(
        "This compares GPUs with each other. For the verdict on the {} with --against, use gpuqual compare.\n",
        counted(with_baseline, "run"));
  }
  std::cout << fmt::format("{} of {}: {}\n", counted(count, "run"), counted(run_set.cases.size(), "case"),
                           printable(first_file.native()));
  return exit_ok;
}

}  // namespace gpuqual
