#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <utility>

#include "cli/options.hpp"
#include "results/flags.hpp"
#include "results/record.hpp"
#include "runner/signals.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr const char* one_gpu =
    "The GPU, by its index in gpuqual cards or its UUID; by default the first that CUDA offers";

void add_pair(CLI::App& subcommand, const std::array<std::string, 2>& names, const std::string& help, Pair& pair) {
  add_value(subcommand, names[0], "PATH", help, [&](const std::string& value) { pair.before = value; })->required();
  add_value(subcommand, names[1], "PATH", "The one to judge", [&](const std::string& value) {
    pair.after = value;
  })->required();
}

CLI::App& add_run(CLI::App& app, Request& request) {
  auto& subcommand = *app.add_subcommand("run", "Check, time and meter cases, and leave a run directory");
  add_selection(subcommand, request);
  add_toolkit(subcommand, request);
  add_memory(subcommand, request);
  add_device(subcommand, fmt::format("{}; or all, for a run on each", one_gpu), request);
  add_shard(subcommand, request);
  add_run_options(subcommand, request);
  subcommand.add_flag("--resume", request.resume,
                      "Complete a run: --resume DIR, or --resume -o DIR, which starts one if none is there");
  subcommand.add_flag("--dry-run", request.dry_run,
                      "Only look for mistakes in the flags and the selection; needs no GPU");
  add_value(subcommand, "--against", "RUN",
            "Run the cases of a baseline and compare; of a directory of them, this GPU's. Give its --plugin again",
            [&](const std::string& value) { request.against = value; });
  add_compare_options(subcommand, request);
  return subcommand;
}

CLI::App& add_report(CLI::App& app, ReportRequest& request) {
  auto& subcommand = *app.add_subcommand("report", "Make a site, Markdown and CSV of any runs; needs no GPU");
  subcommand.footer("Exit status: 0 it was written, whatever the runs' verdicts; 2 bad usage or an unreadable run.");
  subcommand.add_option("RUN", request.runs, "The directory of a run, its record, or a directory of runs")
      ->type_name("")
      ->required();
  add_value(subcommand, "-o,--output", "DIR", "The directory of the report; by default report",
            [&](const std::string& value) { request.directory = value; });
  const auto choose = [&](const std::vector<std::string>& values) {
    for (const auto& value : values) {
      for (const auto& name : split(value, ','))
        request.forms.insert(to_format<Form>(name, {"html", "markdown", "csv"}));
    }
  };
  subcommand
      .add_option_function<std::vector<std::string>>("--format", choose,
                                                     "Some of html, markdown and csv, with commas; by default all")
      ->type_name("NAMES")
      ->allow_extra_args(false);
  return subcommand;
}

CLI::App& add_fit(CLI::App& app, Request& request, FitRequest& wanted) {
  auto& subcommand = *app.add_subcommand("fit", "Say whether a case fits in memory, why not, and what would");
  subcommand.footer("Exit status: 0 it fits; 1 it does not; 2 bad usage; 3 it could not be measured.");
  add_value(subcommand, "CASE", "ID", "One case, such as fft/c2c/f32/8192x8192", [&](const std::string& value) {
    wanted.pattern = value;
  })->required();
  add_memory(subcommand, request);
  subcommand.add_flag(
      "--largest", wanted.largest,
      "Find the largest batch that fits, if CASE names one; or else the largest length, square or cube");
  subcommand.add_flag_callback("--no-alternatives", [&] { wanted.alternatives = false; }, "Measure only this case");
  add_value(subcommand, "--from", "RUN", "Answer from the record of a run; needs no GPU",
            [&](const std::string& value) { wanted.from = value; });
  add_value(subcommand, "--format", "NAME", "terminal (the default) or json",
            [&](const std::string& value) { wanted.json = to_format<bool>(value, {"terminal", "json"}); });
  add_toolkit(subcommand, request);
  add_device(subcommand, one_gpu, request);
  add_plugins(subcommand, request);
  add_worker_options(subcommand, request);
  return subcommand;
}

CLI::App& add_compare(CLI::App& app, Request& request, Pair& pair) {
  auto& subcommand = *app.add_subcommand("compare", "Give one verdict on what changed between two runs, or two fleets");
  add_pair(subcommand, {"BEFORE", "AFTER"},
           "The baseline: the directory of a run, its record, or a directory of many GPUs' runs", pair);
  add_compare_options(subcommand, request);
  return subcommand;
}

CLI::App& add_ab(CLI::App& app, Request& request, Pair& pair) {
  auto& subcommand = *app.add_subcommand("ab", "Run two toolkits or builds in alternation on one GPU, and compare");
  add_pair(subcommand, {"A", "B"}, "The baseline: a toolkit's directory, or a build of gpuqual", pair);
  add_selection(subcommand, request);
  add_device(subcommand, one_gpu, request);
  add_run_options(subcommand, request);
  add_compare_options(subcommand, request);
  return subcommand;
}

CLI::App& add_merge(CLI::App& app, MergeRequest& request) {
  auto& subcommand = *app.add_subcommand("merge", "Join the runs of shards into one run; needs no GPU");
  subcommand.footer(
      "Exit status: that of the whole run, against the shards' baseline if they have one; or else 1 if a case "
      "failed, 2 if a shard does not belong, 3 if one is missing.");
  subcommand.add_option("SHARD", request.shards, "The directory of a shard's run, or a directory of them")
      ->type_name("")
      ->required();
  add_value(subcommand, "--against", "RUN", "Hold the whole run against this baseline, in place of the shards' own",
            [&](const std::string& value) { request.against = value; });
  add_allow_skips(subcommand, request.allow_skips);
  add_value(subcommand, "-o,--output", "DIR", "The directory of the whole run; by default runs/<time>",
            [&](const std::string& value) { request.directory = value; });
  return subcommand;
}

CLI::App& add_list(CLI::App& app, Request& request) {
  auto& subcommand = *app.add_subcommand("list", "Print the canonical ids of a selection; needs no GPU");
  subcommand.footer("Exit status: 0 all is well; 2 bad usage.");
  add_selection(subcommand, request);
  add_shard(subcommand, request);
  subcommand.add_flag("--check-only", request.check_only, "Make the shards as a run with this flag does");
  return subcommand;
}

CLI::App& add_gpus(CLI::App& app, Request& request, CardsFormat& format) {
  auto& subcommand = *app.add_subcommand("cards", "List the GPUs and MIG instances that this job may use");
  subcommand.footer("Exit status: 0 all is well; 1 a GPU cannot be reached; 2 bad usage.");
  add_device(subcommand, "Only this one, by its index or its UUID", request);
  add_value(
      subcommand, "--format", "NAME",
      "terminal (the default); ctest, for a resource file; or selector, for CUDA_VISIBLE_DEVICES",
      [&](const std::string& value) { format = to_format<CardsFormat>(value, {"terminal", "ctest", "selector"}); });
  return subcommand;
}

CLI::App& add_doctor(CLI::App& app, Request& request) {
  auto& subcommand = *app.add_subcommand("doctor", "Say what this machine has, and what is wrong with it");
  subcommand.footer(
      "Exit status: 0 it is ready, or has no GPU; 1 something is broken; 2 bad usage; 3 the GPU is busy.");
  add_toolkit(subcommand, request);
  add_device(subcommand, one_gpu, request);
  return subcommand;
}

int dispatch(int argc, char** argv) {
  CLI::App app("Checks, times and meters numerical work on a GPU.", "gpuqual");
  app.footer("Exit status: 0 all is well; 1 a failure or a regression; 2 bad usage; 3 no verdict.");
  app.set_version_flag("--version", fmt::format("gpuqual {} ({})", build_info().version, build_info().revision));
  app.require_subcommand(0, 1);

  Request request;
  Pair pair;
  Presentation presentation;
  auto& run = add_run(app, request);
  auto& compare = add_compare(app, request, pair);
  auto& ab = add_ab(app, request, pair);
  for (auto* subcommand : {&run, &compare, &ab}) add_presentation(*subcommand, presentation);
  FitRequest asked;
  auto& fit = add_fit(app, request, asked);
  ReportRequest wanted;
  auto& report = add_report(app, wanted);
  MergeRequest shards;
  auto& merge = add_merge(app, shards);
  for (auto* subcommand : {&report, &merge}) add_privacy(*subcommand, presentation.privacy);
  auto& list = add_list(app, request);
  auto cards_format = CardsFormat::terminal;
  auto& gpus = add_gpus(app, request, cards_format);
  auto& doctor = add_doctor(app, request);

  try {
    auto arguments = with_units_joined({argv + 1, argv + argc});
    std::ranges::reverse(arguments);  // as CLI11 wants them
    app.parse(arguments);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}. See gpuqual --help.", error.what()));
  }
  request = with_random_cases(std::move(request));
  if (run.parsed()) return run_subcommand(request, presentation);
  if (compare.parsed()) return compare_subcommand(request, pair, presentation);
  if (ab.parsed()) return ab_subcommand(request, pair, presentation);
  if (fit.parsed()) return fit_subcommand(request, asked);
  if (report.parsed()) return report_subcommand(wanted, presentation.privacy);
  if (merge.parsed()) return merge_subcommand(shards, presentation.privacy);
  if (gpus.parsed()) return cards_subcommand(request, cards_format);
  if (list.parsed()) return list_subcommand(request);
  if (doctor.parsed()) return doctor_subcommand(request);
  std::cerr << app.help();
  return exit_usage;
}

/// Were one of them closed, the record could get its number, and with it the progress lines.
void occupy_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
}

int no_verdict(const std::exception& cause) {
  std::cerr << "gpuqual: " << printable(cause.what()) << "; no case was run\n";
  return exit_no_verdict;
}

}  // namespace
}  // namespace gpuqual

int main(int argc, char** argv) {
  return gpuqual::guarded_main("gpuqual", [&] {
    gpuqual::occupy_standard_streams();
    try {
      return gpuqual::dispatch(argc, argv);
    } catch (const gpuqual::Interrupted& interrupted) {
      return gpuqual::no_verdict(interrupted);
    } catch (const gpuqual::RecordUnwritable& unwritable) {
      return gpuqual::no_verdict(unwritable);
    }
  });
}
