#include "cli/options.hpp"

#include <cmath>
#include <utility>

#include "results/skips.hpp"
#include "runner/gpus.hpp"
#include "runner/schedule.hpp"
#include "suite/pattern.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

/// An option that takes one value each time that it is given.
void add_repeatable(CLI::App& subcommand, const std::string& name, const std::string& value_name,
                    const std::string& help, std::vector<std::string>& values) {
  subcommand.add_option(name, values, help + "; may be repeated")->type_name(value_name)->allow_extra_args(false);
}

/// An option whose value is a whole number from 1 to `most`.
void add_count(CLI::App& subcommand, const std::string& flag, int most, const std::string& help,
               std::optional<int>& count) {
  add_value(subcommand, flag, "N", help, [flag, most, &count](const std::string& text) {
    const auto number = parse_unsigned(text).value_or(0);
    if (number < 1 || std::cmp_greater(number, most)) {
      throw UsageError(fmt::format("{} {}: give a whole number from 1 to {}", flag, abridged(text), most));
    }
    count = static_cast<int>(number);
  });
}

double to_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end == '\0' && std::isfinite(seconds) && seconds > 0) return seconds;
  throw UsageError(fmt::format("--timeout {}: give a number of seconds above 0", abridged(text)));
}

}  // namespace

CLI::Option* add_value(CLI::App& subcommand, const std::string& names, const std::string& value_name,
                       const std::string& help, const Setter& set) {
  const auto set_unless_empty = [=](const std::string& value) {
    if (value.empty()) throw UsageError(fmt::format("{}: the {} is empty", names, value_name));
    set(value);
  };
  return subcommand.add_option_function<std::string>(names, set_unless_empty, help)->type_name(value_name);
}

void add_plugins(CLI::App& subcommand, Request& request) {
  add_repeatable(subcommand, "--plugin", "FILE", "A shared library with more workloads", request.plugins);
}

void add_selection(CLI::App& subcommand, Request& request) {
  subcommand
      .add_option("CASE", request.selection.patterns, "Ids, patterns such as 'fft/c2c/f32/{2..64}', or bare sizes")
      ->type_name("");
  add_repeatable(subcommand, "--suite", "NAME_OR_FILE",
                 "smoke (the default), standard, full, extended, upgrade, lengths, interface, boundaries, contract, "
                 "scenarios, or a file of cases",
                 request.selection.suites);
  add_count(subcommand, "--random", static_cast<int>(max_cases), "Further transforms to check, drawn at random",
            request.random);
  add_value(subcommand, "--seed", "S", "Which ones --random draws; by default 0", [&](const std::string& value) {
    request.seed = parse_unsigned(value);
    if (!request.seed) throw UsageError(fmt::format("--seed {}: give a whole number below 2^64", abridged(value)));
  });
  add_plugins(subcommand, request);
}

void add_toolkit(CLI::App& subcommand, Request& request) {
  add_value(subcommand, "--toolkit", "DIR", "Use the vendor libraries under DIR: a toolkit, a conda or a pip directory",
            [&](const std::string& value) { request.toolkit = value; });
}

void add_memory(CLI::App& subcommand, Request& request) {
  add_value(subcommand, "--memory", "SIZE", "Leave a case only this much of the GPU beside its context, such as 2G",
            [&](const std::string& value) { request.memory_bytes = read_memory_size(value); });
}

void add_device(CLI::App& subcommand, const std::string& help, Request& request) {
  add_value(subcommand, "--device", "CARD", help,
            [&](const std::string& value) { request.device = read_device(value); });
}

void add_shard(CLI::App& subcommand, Request& request) {
  add_value(subcommand, "--shard", "I/N",
            "Only part I, from 1, of N equal parts of the cases; gpuqual merge joins their runs",
            [&](const std::string& value) { request.shard = read_shard(value); });
}

void add_worker_options(CLI::App& subcommand, Request& request) {
  add_value(subcommand, "--timeout", "SECONDS", "When a case counts as hung; by default 120, and more for a large case",
            [&](const std::string& value) { request.timeout_s = to_seconds(value); });
  add_value(subcommand, "--kernel-cache", "DIR", "Keep compiled kernels in DIR between runs",
            [&](const std::string& value) { request.kernel_cache = value; });
}

void add_run_options(CLI::App& subcommand, Request& request) {
  add_value(subcommand, "-o,--output", "DIR", "The directory of the run; by default runs/<time>",
            [&](const std::string& value) { request.output = value; });
  subcommand.add_flag("--check-only", request.check_only, "Check and meter, and time nothing");
  subcommand.add_flag("--require-gpu", request.require_gpu, "Fail if no GPU can be tested");
  add_count(subcommand, "--jobs", most_jobs,
            "Workers that check at once; by default one a CPU, as far as memory allows", request.jobs);
  add_count(subcommand, "--rounds", most_rounds,
            fmt::format("Timing rounds, each in a new process; by default {}", RunSettings().rounds), request.rounds);
  add_count(
      subcommand, "--max-rounds", most_rounds,
      fmt::format(
          "The most rounds for a noisy or suspect case; by default {} more, but none for a plain run with --rounds",
          extra_rounds),
      request.max_rounds);
  add_worker_options(subcommand, request);
  add_repeatable(subcommand, "--known-issues", "FILE", "More library faults to report as known, and not as failures",
                 request.known_issue_files);
}

void add_compare_options(CLI::App& subcommand, Request& request) {
  add_repeatable(subcommand, "--threshold", "[planning:][PATTERN:]PERCENT",
                 "The least slow-down that counts; by default 3%, or 25% for planning, transfers and the CPU",
                 request.thresholds);
  add_repeatable(subcommand, "--accept", "FILE", "Reviewed changes, which become notes", request.accept_files);
  add_allow_skips(subcommand, request.allow_skips);
}

void add_allow_skips(CLI::App& subcommand, bool& allow_skips) {
  subcommand.add_flag("--allow-skips", allow_skips, allow_skips_help);
}

void add_privacy(CLI::App& subcommand, Privacy& privacy) {
  subcommand.add_flag_callback(
      "--keep-private", [&] { privacy = Privacy::keep; }, "Leave hosts, users, GPUs' UUIDs and paths in the reports");
}

void add_presentation(CLI::App& subcommand, Presentation& presentation) {
  add_value(subcommand, "--format", "NAME", "Of the comparison: terminal (the default), markdown, json, junit or html",
            [&](const std::string& value) {
              presentation.format = to_format<Format>(value, {"terminal", "markdown", "json", "junit", "html"});
            });
  add_privacy(subcommand, presentation.privacy);
}

}  // namespace gpuqual
