#include <fcntl.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <iostream>
#include <utility>

#include "core/exit_status.hpp"
#include "core/flags.hpp"
#include "core/pattern.hpp"
#include "core/quantity.hpp"
#include "core/record.hpp"
#include "core/text.hpp"
#include "runner/schedule.hpp"
#include "runner/signals.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

using Setter = std::function<void(const std::string&)>;

/// An option with one value. An empty one, as from an unset shell variable, must not mean the default.
CLI::Option* add_value(CLI::App& verb, const std::string& names, const std::string& value_name, const std::string& help,
                       const Setter& set) {
  const auto set_unless_empty = [=](const std::string& value) {
    if (value.empty()) throw UsageError(fmt::format("{}: the {} is empty", names, value_name));
    set(value);
  };
  return verb.add_option_function<std::string>(names, set_unless_empty, help)->type_name(value_name);
}

/// An option that takes one value each time that it is given.
void add_repeatable(CLI::App& verb, const std::string& name, const std::string& value_name, const std::string& help,
                    std::vector<std::string>& values) {
  verb.add_option(name, values, help + "; may be repeated")->type_name(value_name)->allow_extra_args(false);
}

/// An option whose value is a whole number from 1 to `most`.
void add_count(CLI::App& verb, const std::string& flag, int most, const std::string& help, std::optional<int>& count) {
  add_value(verb, flag, "N", help, [flag, most, &count](const std::string& text) {
    const auto number = parse_unsigned(text).value_or(0);
    if (number < 1 || std::cmp_greater(number, most)) {
      throw UsageError(fmt::format("{} {}: give a whole number from 1 to {}", flag, abridged(text), most));
    }
    count = static_cast<int>(number);
  });
}

/// `names` are in the order of the enumeration.
template <class Choice>
Choice to_format(const std::string& text, const std::vector<std::string_view>& names) {
  const auto found = std::ranges::find(names, lower_case(trim(text)));
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw UsageError(fmt::format("--format {}: give one of {}", abridged(text), fmt::join(names, ", ")));
}

double to_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end == '\0' && std::isfinite(seconds) && seconds > 0) return seconds;
  throw UsageError(fmt::format("--timeout {}: give a number of seconds above 0", abridged(text)));
}

void add_plugins(CLI::App& verb, Request& request) {
  add_repeatable(verb, "--plugin", "FILE", "A shared library with more workloads", request.plugins);
}

void add_selection(CLI::App& verb, Request& request) {
  verb.add_option("CASE", request.selection.patterns, "Ids, patterns such as 'fft/c2c/f32/{2..64}', or bare sizes")
      ->type_name("");
  add_repeatable(verb, "--suite", "NAME_OR_FILE",
                 "smoke (the default), standard, full, extended, upgrade, lengths, interface, boundaries, contract, "
                 "scenarios, or a file of cases",
                 request.selection.suites);
  add_count(verb, "--random", static_cast<int>(max_cases), "Further transforms to check, drawn at random",
            request.random);
  add_value(verb, "--seed", "S", "Which ones --random draws; by default 0", [&](const std::string& value) {
    request.seed = parse_unsigned(value);
    if (!request.seed) throw UsageError(fmt::format("--seed {}: give a whole number below 2^64", abridged(value)));
  });
  add_plugins(verb, request);
}

void add_toolkit(CLI::App& verb, Request& request) {
  add_value(verb, "--toolkit", "DIR", "Use the vendor libraries under DIR: a toolkit, a conda or a pip folder",
            [&](const std::string& value) { request.toolkit = value; });
}

void add_memory(CLI::App& verb, Request& request) {
  add_value(verb, "--memory", "SIZE", "Leave a case only this much of the card beside its context, such as 2G",
            [&](const std::string& value) { request.memory_bytes = read_memory_size(value); });
}

void add_worker_options(CLI::App& verb, Request& request) {
  add_value(verb, "--timeout", "SECONDS", "When a case counts as hung; by default 120, and more for a large case",
            [&](const std::string& value) { request.timeout_s = to_seconds(value); });
  add_value(verb, "--kernel-cache", "DIR", "Keep compiled kernels in DIR between runs",
            [&](const std::string& value) { request.kernel_cache = value; });
}

void add_run_options(CLI::App& verb, Request& request) {
  add_value(verb, "-o,--output", "DIR", "The folder of the run; by default runs/<time>",
            [&](const std::string& value) { request.output = value; });
  verb.add_flag("--check-only", request.check_only, "Check and meter, and time nothing");
  verb.add_flag("--require-gpu", request.require_gpu, "Fail if no GPU can be tested");
  add_count(verb, "--jobs", most_jobs, "Workers that check at once; by default one a CPU, as far as memory allows",
            request.jobs);
  add_count(verb, "--rounds", most_rounds,
            fmt::format("Timing rounds, each in a new process; by default {}", RunSettings().rounds), request.rounds);
  add_count(
      verb, "--max-rounds", most_rounds,
      fmt::format(
          "The most rounds for a noisy or suspect case; by default {} more, but none for a plain run with --rounds",
          extra_rounds),
      request.max_rounds);
  add_worker_options(verb, request);
  add_repeatable(verb, "--known-issues", "FILE", "More library faults to report as known, and not as failures",
                 request.known_issue_files);
}

void add_terms(CLI::App& verb, Request& request) {
  add_repeatable(verb, "--threshold", "[planning:][PATTERN:]PERCENT",
                 "The least slow-down that counts; by default 3%, or 25% for planning, transfers and the CPU",
                 request.thresholds);
  add_repeatable(verb, "--accept", "FILE", "Reviewed changes, which become notes", request.accept_files);
}

void add_privacy(CLI::App& verb, Privacy& privacy) {
  verb.add_flag_callback(
      "--keep-private", [&] { privacy = Privacy::keep; }, "Leave hosts, users, cards' UUIDs and paths in the reports");
}

void add_presentation(CLI::App& verb, Presentation& presentation) {
  add_value(verb, "--format", "NAME", "Of the comparison: terminal (the default), markdown, json, junit or html",
            [&](const std::string& value) {
              presentation.format = to_format<Format>(value, {"terminal", "markdown", "json", "junit", "html"});
            });
  add_privacy(verb, presentation.privacy);
}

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
  add_run_options(verb, request);
  verb.add_flag("--resume", request.resume,
                "Complete a run: --resume DIR, or --resume -o DIR, which starts one if none is there");
  add_value(verb, "--against", "RUN", "Run the cases of a baseline and compare; of a folder of them, this card's",
            [&](const std::string& value) { request.against = value; });
  add_terms(verb, request);
  return verb;
}

CLI::App& add_report(CLI::App& app, ReportRequest& request) {
  auto& verb = *app.add_subcommand("report", "Make a site, Markdown and CSV of any runs; needs no GPU");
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
  add_plugins(verb, request);
  add_worker_options(verb, request);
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
  ReportRequest wanted;
  auto& run = add_run(app, request);
  auto& compare = *app.add_subcommand("compare", "Give one verdict on what changed between two runs");
  add_pair(compare, {"BEFORE", "AFTER"}, "The baseline: the folder of a run, or its record", pair);
  add_terms(compare, request);
  auto& ab = *app.add_subcommand("ab", "Run two toolkits or builds in alternation on one card, and compare");
  add_pair(ab, {"A", "B"}, "The baseline: a toolkit's folder, or a build of gpuqual", pair);
  add_selection(ab, request);
  add_run_options(ab, request);
  add_terms(ab, request);
  for (auto* verb : {&run, &compare, &ab}) add_presentation(*verb, presentation);
  FitRequest asked;
  auto& fit = add_fit(app, request, asked);
  auto& report = add_report(app, wanted);
  add_privacy(report, presentation.privacy);
  auto& list = *app.add_subcommand("list", "Print the canonical ids of a selection; needs no GPU");
  add_selection(list, request);
  auto& doctor = *app.add_subcommand("doctor", "Say what this machine has, and what is wrong with it");
  add_toolkit(doctor, request);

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
