#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "analysis/verdict.hpp"
#include "cli/comparing.hpp"
#include "cli/run.hpp"
#include "report/verdict_text.hpp"
#include "results/run_finder.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/signals.hpp"
#include "util/text.hpp"
#include "util/whole_file.hpp"

// `gpuqual run --device all`. The GPUs take turns, since they share the host's CPUs, memory and bus.
namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// The one run of a machine without a GPU.
constexpr std::string_view host_name = "host";
constexpr std::string_view gpu_prefix = "card-";

Names directory_names(std::size_t gpus) {
  Names names(std::max<std::size_t>(gpus, 1), std::string(host_name));
  for (std::size_t index = 0; index < gpus; ++index) names[index] = fmt::format("{}{}", gpu_prefix, index);
  return names;
}

bool holds_runs_of_gpus(const fs::path& directory) {
  if (!is_directory_of_runs(directory)) return false;
  const auto names = read_roster(directory);
  return !names.empty() && (names == directory_names(0) || names == directory_names(names.size()));
}

/// The request with `--resume DIR` as `--resume -o DIR`, if DIR holds a run for each GPU.
std::optional<Request> resuming_every_gpu(Request request) {
  if (!request.resume) return std::nullopt;
  auto& words = request.selection.patterns;
  if (const auto found = std::ranges::find_if(words, holds_runs_of_gpus); !request.output && found != words.end()) {
    request.output = *found;
    words.erase(found);
  }
  return request.output && holds_runs_of_gpus(*request.output) ? std::optional(request) : std::nullopt;
}

void require_usable_directory(const Request& request, const Names& names) {
  if (!request.output) {
    if (request.resume) throw UsageError("--resume needs the directory that holds the runs of the GPUs");
    return;
  }
  const auto& directory = *request.output;
  if (holds_record(directory)) {
    throw UsageError(
        fmt::format("--device all: {} holds the run of one GPU. Name another directory.", directory.string()));
  }
  const auto expected = read_roster(directory);
  if (expected.empty()) return;
  if (!request.resume) {
    throw UsageError(fmt::format("{} already holds runs. Add --resume to complete them, or name another directory.",
                                 directory.string()));
  }
  if (expected == names) return;
  throw UsageError(fmt::format("cannot resume: {} is for {}, and this job has {}. See gpuqual cards.",
                               directory.string(), abridged(fmt::format("{}", fmt::join(expected, ", "))),
                               fmt::join(names, ", ")));
}

/// The first that has been started.
std::optional<Run> earlier_run(const fs::path& directory, const Names& names) {
  for (const auto& name : names) {
    try {
      if (holds_record(directory / name)) return read_run(directory / name, Keep::figures);
    } catch (const UsageError&) {
      continue;  // its own turn says what is wrong with it
    }
  }
  return std::nullopt;
}

RunModel model_for(const Request& request, const Names& names, const Presentation& presentation, Console& console) {
  const auto earlier = request.output && request.resume ? earlier_run(*request.output, names) : std::nullopt;
  RunModel model{.settings = earlier ? requested_settings(request, earlier->settings())
                                     : new_run_settings(request, request.against.has_value())};
  model.settings.device.clear();
  require_baseline_for_flags(model.settings, presentation);
  compare_options(model.settings);
  const Launcher launcher(model.settings, console);
  model.plugins = earlier ? earlier->machine().plugins : launcher.plugins().original();
  if (takes_cases_of_baseline(model.settings)) return model;
  Describer describer(launcher);
  model.cases =
      earlier ? describer.select_again(cases_of(result_of(*earlier)), console) : describer.select(request.selection);
  return model;
}

PrintedVerdict without_run(ReasonKind kind, const std::exception& cause) {
  const Verdict verdict{{{.kind = kind, .subject = cause.what()}}};
  return {verdict, regression_verdict_text(verdict).line()};
}

/// What befalls one GPU must not keep the others from their turn.
PrintedVerdict take_turn(const Request& request, const Presentation& presentation, const RunModel& model) {
  try {
    throw_if_interrupted();
    return run_on_one_gpu(request, presentation, &model);
  } catch (const Interrupted& interrupted) {
    return without_run(ReasonKind::stopped_before_start, interrupted);
  } catch (const RecordUnwritable& unwritable) {
    return without_run(ReasonKind::stopped_before_start, unwritable);
  } catch (const UsageError& mistake) {
    return without_run(ReasonKind::usage_error, mistake);
  } catch (const std::runtime_error& error) {
    return without_run(ReasonKind::fatal_error, error);
  }
}

/// It passes unless the baseline is that of a machine with more GPUs. To lose one is a common fault of a new driver.
Verdict judge_gpu_count(const RunSettings& settings, std::size_t gpus) {
  if (settings.against.empty() || !is_directory_of_runs(settings.against)) return {};
  const auto had = static_cast<std::size_t>(std::ranges::count_if(
      read_roster(settings.against), [](const auto& name) { return name.starts_with(gpu_prefix); }));
  Verdict verdict;
  if (had > gpus) verdict.add_count(ReasonKind::gpus_lost, had, gpus);
  return verdict;
}

int sum_up(const Names& names, const std::vector<PrintedVerdict>& verdicts, Verdict verdict,
           const fs::path& directory) {
  auto clauses = clauses_of(verdict);
  std::string text = "\n";
  Names others;
  for (std::size_t index = 0; index < names.size(); ++index) {
    text += fmt::format("{}: {}\n", names[index], verdicts[index].line);
    verdict.include(verdicts[index].verdict);
    if (!verdicts[index].verdict.passed()) others.push_back(names[index]);
  }
  if (names == directory_names(0)) {
    clauses.push_back(fmt::format("the CPU cases {}", others.empty() ? "passed" : "did not pass"));
    clauses.emplace_back("this job has no GPU, so no GPU was tested");
  } else {
    clauses.push_back(fmt::format("{} of {} passed", names.size() - others.size(), counted(names.size(), "GPU")));
    if (!others.empty()) clauses.push_back(fmt::format("{} did not", fmt::join(others, ", ")));
  }
  text += fmt::format("\nRuns: {}\n{}\n", printable(directory.native()),
                      VerdictText{.status = verdict.status(), .clauses = clauses}.line());
  return print_verdict(text, verdict.exit_status());
}

void require_flags_for_every_gpu(const Request& request, const Presentation& presentation) {
  if (request.shard) throw UsageError("--device all gives each GPU every case, so it does not go with --shard");
  if (presentation.format != Format::terminal) {
    throw UsageError(
        "--format does not go with --device all. Each GPU's directory has its comparison in every format.");
  }
}

int run_on_every_gpu(Request request, const Presentation& presentation) {
  request.device.clear();
  Console console;
  const auto gpus = list_gpus(Launcher(requested_settings(request), console));
  const auto names = directory_names(gpus.size());
  require_usable_directory(request, names);
  const auto model = model_for(request, names, presentation, console);
  const auto lost = judge_gpu_count(model.settings, gpus.size());

  const auto directory = request.output ? *request.output : make_default_directory();
  make_directory(directory);
  write_whole(directory / roster_name, fmt::format("{}\n", fmt::join(names, "\n")));
  std::vector<PrintedVerdict> verdicts(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    request.output = directory / names[index];
    if (!gpus.empty()) {
      request.device = std::to_string(index);
      console.say(fmt::format("{} of {}", names[index], counted(gpus.size(), "GPU")));
    }
    verdicts[index] = take_turn(request, presentation, model);
  }
  return sum_up(names, verdicts, lost, directory);
}

}  // namespace

int run_subcommand(const Request& given, const Presentation& presentation) {
  const bool all = given.device == all_devices;
  const auto resuming = resuming_every_gpu(given);
  if (all || resuming) require_flags_for_every_gpu(given, presentation);
  if (given.dry_run) return dry_run(given, presentation);
  if (resuming && !all && !given.device.empty()) {
    throw UsageError(
        "--resume: that directory holds a run for each GPU. Leave --device out, or name one GPU's directory.");
  }
  if (all || resuming) return run_on_every_gpu(resuming.value_or(given), presentation);
  return run_on_one_gpu(with_resumed_directory(given), presentation, nullptr).verdict.exit_status();
}

}  // namespace gpuqual
