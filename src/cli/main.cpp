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

constexpr const char* one_card =
    "The card, by its index in gpuqual cards or its UUID; by default the first that CUDA offers";

void add_pair(CLI::App& verb, const std::array<std::string, 2>& names, const std::string& help, Pair& pair) {
  add_value(verb, names[0], "PATH", help, [&](const std::string& value) { pair.before = value; })->required();
  add_value(verb, names[1], "PATH", "The one to judge", [&](const std::string& value) {
    pair.after = value;
  })->required();
}

CLI::App& add_run(CLI::App& app, Request& request) {
  auto& verb = *app.add_subcommand("run", "Check, time and meter cases, and leave a run folder");
  add_selection(verb, request);
  add_toolkit(verb, request);
  add_memory(verb, request);
  add_device(verb, fmt::format("{}; or all, for a run on each", one_card), request);
  add_shard(verb, request);
  add_run_options(verb, request);
  verb.add_flag("--resume", request.resume,
                "Complete a run: --resume DIR, or --resume -o DIR, which starts one if none is there");
  verb.add_flag("--dry-run", request.dry_run, "Only look for mistakes in the flags and the selection; needs no GPU");
  add_value(verb, "--against", "RUN",
            "Run the cases of a baseline and compare; of a folder of them, this card's. Give its --plugin again",
            [&](const std::string& value) { request.against = value; });
  add_compare_options(verb, request);
  return verb;
}

CLI::App& add_report(CLI::App& app, ReportRequest& request) {
  auto& verb = *app.add_subcommand("report", "Make a site, Markdown and CSV of any runs; needs no GPU");
  verb.footer("Exit status: 0 it was written, whatever the runs' verdicts; 2 bad usage or an unreadable run.");
  verb.add_option("RUN", request.runs, "The folder of a run, its record, or a folder of runs")
      ->type_name("")
      ->required();
  add_value(verb, "-o,--output", "DIR", "The folder of the report; by default report",
            [&](const std::string& value) { request.folder = value; });
  const auto choose = [&](const std::vector<std::string>& values) {
    for (const auto& value : values) {
      for (const auto& name : split(value, ','))
        request.forms.insert(to_format<Form>(name, {"html", "markdown", "csv"}));
    }
  };
  verb.add_option_function<std::vector<std::string>>("--format", choose,
                                                     "Some of html, markdown and csv, with commas; by default all")
      ->type_name("NAMES")
      ->allow_extra_args(false);
  return verb;
}

CLI::App& add_fit(CLI::App& app, Request& request, FitRequest& wanted) {
  auto& verb = *app.add_subcommand("fit", "Say whether a case fits in memory, why not, and what would");
  verb.footer("Exit status: 0 it fits; 1 it does not; 2 bad usage; 3 it could not be measured.");
  add_value(verb, "CASE", "ID", "One case, such as fft/c2c/f32/8192x8192", [&](const std::string& value) {
    wanted.pattern = value;
  })->required();
  add_memory(verb, request);
  verb.add_flag("--largest", wanted.largest,
                "Find the largest batch that fits, if CASE names one; or else the largest length, square or cube");
  verb.add_flag_callback("--no-alternatives", [&] { wanted.alternatives = false; }, "Measure only this case");
  add_value(verb, "--from", "RUN", "Answer from the record of a run; needs no GPU",
            [&](const std::string& value) { wanted.from = value; });
  add_value(verb, "--format", "NAME", "terminal (the default) or json",
            [&](const std::string& value) { wanted.json = to_format<bool>(value, {"terminal", "json"}); });
  add_toolkit(verb, request);
  add_device(verb, one_card, request);
  add_plugins(verb, request);
  add_worker_options(verb, request);
  return verb;
}

CLI::App& add_compare(CLI::App& app, Request& request, Pair& pair) {
  auto& verb = *app.add_subcommand("compare", "Give one verdict on what changed between two runs, or two fleets");
  add_pair(verb, {"BEFORE", "AFTER"}, "The baseline: the folder of a run, its record, or a folder of many cards' runs",
           pair);
  add_compare_options(verb, request);
  return verb;
}

CLI::App& add_ab(CLI::App& app, Request& request, Pair& pair) {
  auto& verb = *app.add_subcommand("ab", "Run two toolkits or builds in alternation on one card, and compare");
  add_pair(verb, {"A", "B"}, "The baseline: a toolkit's folder, or a build of gpuqual", pair);
  add_selection(verb, request);
  add_device(verb, one_card, request);
  add_run_options(verb, request);
  add_compare_options(verb, request);
  return verb;
}

CLI::App& add_merge(CLI::App& app, MergeRequest& request) {
  auto& verb = *app.add_subcommand("merge", "Join the runs of shards into one run; needs no GPU");
  verb.footer(
      "Exit status: that of the whole run, against the shards' baseline if they have one; or else 1 if a case "
      "failed, 2 if a shard does not belong, 3 if one is missing.");
  verb.add_option("SHARD", request.shards, "The folder of a shard's run, or a folder of them")
      ->type_name("")
      ->required();
  add_value(verb, "--against", "RUN", "Hold the whole run against this baseline, in place of the shards' own",
            [&](const std::string& value) { request.against = value; });
  add_allow_skips(verb, request.allow_skips);
  add_value(verb, "-o,--output", "DIR", "The folder of the whole run; by default runs/<time>",
            [&](const std::string& value) { request.folder = value; });
  return verb;
}

CLI::App& add_list(CLI::App& app, Request& request) {
  auto& verb = *app.add_subcommand("list", "Print the canonical ids of a selection; needs no GPU");
  verb.footer("Exit status: 0 all is well; 2 bad usage.");
  add_selection(verb, request);
  add_shard(verb, request);
  verb.add_flag("--check-only", request.check_only, "Make the shards as a run with this flag does");
  return verb;
}

CLI::App& add_cards(CLI::App& app, Request& request, CardsFormat& format) {
  auto& verb = *app.add_subcommand("cards", "List the cards and MIG instances that this job may use");
  verb.footer("Exit status: 0 all is well; 1 a card cannot be reached; 2 bad usage.");
  add_device(verb, "Only this one, by its index or its UUID", request);
  add_value(
      verb, "--format", "NAME",
      "terminal (the default); ctest, for a resource file; or selector, for CUDA_VISIBLE_DEVICES",
      [&](const std::string& value) { format = to_format<CardsFormat>(value, {"terminal", "ctest", "selector"}); });
  return verb;
}

CLI::App& add_doctor(CLI::App& app, Request& request) {
  auto& verb = *app.add_subcommand("doctor", "Say what this machine has, and what is wrong with it");
  verb.footer("Exit status: 0 it is ready, or has no card; 1 something is broken; 2 bad usage; 3 the card is busy.");
  add_toolkit(verb, request);
  add_device(verb, one_card, request);
  return verb;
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
  for (auto* verb : {&run, &compare, &ab}) add_presentation(*verb, presentation);
  FitRequest asked;
  auto& fit = add_fit(app, request, asked);
  ReportRequest wanted;
  auto& report = add_report(app, wanted);
  MergeRequest shards;
  auto& merge = add_merge(app, shards);
  for (auto* verb : {&report, &merge}) add_privacy(*verb, presentation.privacy);
  auto& list = add_list(app, request);
  auto cards_format = CardsFormat::terminal;
  auto& cards = add_cards(app, request, cards_format);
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
  if (run.parsed()) return run_verb(request, presentation);
  if (compare.parsed()) return compare_verb(request, pair, presentation);
  if (ab.parsed()) return ab_verb(request, pair, presentation);
  if (fit.parsed()) return fit_verb(request, asked);
  if (report.parsed()) return report_verb(wanted, presentation.privacy);
  if (merge.parsed()) return merge_verb(shards, presentation.privacy);
  if (cards.parsed()) return cards_verb(request, cards_format);
  if (list.parsed()) return list_verb(request);
  if (doctor.parsed()) return doctor_verb(request);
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
