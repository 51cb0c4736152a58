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

double to_seconds(const std::string& text) {
  char* end = nullptr;
  const double seconds = std::strtod(text.c_str(), &end);
  if (*end == '\0' && std::isfinite(seconds) && seconds > 0) return seconds;
  throw UsageError(fmt::format("--timeout {}: give a number of seconds above 0", abridged(text)));
}

}  // namespace

CLI::Option* add_value(CLI::App& verb, const std::string& names, const std::string& value_name, const std::string& help,
                       const Setter& set) {
  const auto set_unless_empty = [=](const std::string& value) {
    if (value.empty()) throw UsageError(fmt::format("{}: the {} is empty", names, value_name));
    set(value);
  };
  return verb.add_option_function<std::string>(names, set_unless_empty, help)->type_name(value_name);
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

void add_device(CLI::App& verb, const std::string& help, Request& request) {
  add_value(verb, "--device", "CARD", help, [&](const std::string& value) { request.device = read_device(value); });
}

void add_shard(CLI::App& verb, Request& request) {
  add_value(verb, "--shard", "I/N",
            "Only part I, from 1, of N equal parts of the cases; gpuqual merge joins their runs",
            [&](const std::string& value) { request.shard = read_shard(value); });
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

void add_compare_options(CLI::App& verb, Request& request) {
  add_repeatable(verb, "--threshold", "[planning:][PATTERN:]PERCENT",
                 "The least slow-down that counts; by default 3%, or 25% for planning, transfers and the CPU",
                 request.thresholds);
  add_repeatable(verb, "--accept", "FILE", "Reviewed changes, which become notes", request.accept_files);
  add_allow_skips(verb, request.allow_skips);
}

void add_allow_skips(CLI::App& verb, bool& allow_skips) {
  verb.add_flag("--allow-skips", allow_skips, allow_skips_help);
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

}  // namespace gpuqual
