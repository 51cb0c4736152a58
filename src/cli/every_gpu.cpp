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

// `gpuqual run --device all`. The cards take turns, since they share the host's CPUs, memory and bus.
namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

/// The one run of a machine without a card.
constexpr std::string_view host_name = "host";
constexpr std::string_view card_prefix = "card-";

Names folder_names(std::size_t cards) {
  Names names(std::max<std::size_t>(cards, 1), std::string(host_name));
  for (std::size_t index = 0; index < cards; ++index) names[index] = fmt::format("{}{}", card_prefix, index);
  return names;
}

bool holds_runs_of_cards(const fs::path& folder) {
  if (!is_folder_of_runs(folder)) return false;
  const auto names = read_roster(folder);
  return !names.empty() && (names == folder_names(0) || names == folder_names(names.size()));
}

/// The request with `--resume DIR` as `--resume -o DIR`, if DIR holds a run for each card.
std::optional<Request> resuming_every_card(Request request) {
  if (!request.resume) return std::nullopt;
  auto& words = request.selection.patterns;
  if (const auto found = std::ranges::find_if(words, holds_runs_of_cards); !request.output && found != words.end()) {
    request.output = *found;
    words.erase(found);
  }
  return request.output && holds_runs_of_cards(*request.output) ? std::optional(request) : std::nullopt;
}

void require_usable_folder(const Request& request, const Names& names) {
  if (!request.output) {
    if (request.resume) throw UsageError("--resume needs the folder that holds the runs of the cards");
    return;
  }
  const auto& folder = *request.output;
  if (holds_record(folder)) {
    throw UsageError(fmt::format("--device all: {} holds the run of one card. Name another folder.", folder.string()));
  }
  const auto expected = read_roster(folder);
  if (expected.empty()) return;
  if (!request.resume) {
    throw UsageError(
        fmt::format("{} already holds runs. Add --resume to complete them, or name another folder.", folder.string()));
  }
  if (expected == names) return;
  throw UsageError(fmt::format("cannot resume: {} is for {}, and this job has {}. See gpuqual cards.", folder.string(),
                               abridged(fmt::format("{}", fmt::join(expected, ", "))), fmt::join(names, ", ")));
}

/// The first that has been started.
std::optional<Run> earlier_run(const fs::path& folder, const Names& names) {
  for (const auto& name : names) {
    try {
      if (holds_record(folder / name)) return read_run(folder / name, Keep::figures);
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
    return run_on_one_card(request, presentation, &model);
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
Verdict judge_gpu_count(const RunSettings& settings, std::size_t cards) {
  if (settings.against.empty() || !is_folder_of_runs(settings.against)) return {};
  const auto had = static_cast<std::size_t>(std::ranges::count_if(
      read_roster(settings.against), [](const auto& name) { return name.starts_with(card_prefix); }));
  Verdict verdict;
  if (had > cards) verdict.add_count(ReasonKind::gpus_lost, had, cards);
  return verdict;
}

int sum_up(const Names& names, const std::vector<PrintedVerdict>& verdicts, Verdict verdict, const fs::path& folder) {
  auto clauses = clauses_of(verdict);
  std::string text = "\n";
  Names others;
  for (std::size_t index = 0; index < names.size(); ++index) {
    text += fmt::format("{}: {}\n", names[index], verdicts[index].line);
    verdict.include(verdicts[index].verdict);
    if (!verdicts[index].verdict.passed()) others.push_back(names[index]);
  }
  if (names == folder_names(0)) {
    clauses.push_back(fmt::format("the CPU cases {}", others.empty() ? "passed" : "did not pass"));
    clauses.emplace_back("this job has no card, so no GPU was tested");
  } else {
    clauses.push_back(fmt::format("{} of {} passed", names.size() - others.size(), counted(names.size(), "card")));
    if (!others.empty()) clauses.push_back(fmt::format("{} did not", fmt::join(others, ", ")));
  }
  text += fmt::format("\nRuns: {}\n{}\n", printable(folder.native()),
                      VerdictText{.status = verdict.status(), .clauses = clauses}.line());
  return print_verdict(text, verdict.exit_status());
}

void require_flags_for_every_card(const Request& request, const Presentation& presentation) {
  if (request.shard) throw UsageError("--device all gives each card every case, so it does not go with --shard");
  if (presentation.format != Format::terminal) {
    throw UsageError("--format does not go with --device all. Each card's folder has its comparison in every format.");
  }
}

int run_on_every_card(Request request, const Presentation& presentation) {
  request.device.clear();
  Console console;
  const auto cards = list_cards(Launcher(requested_settings(request), console));
  const auto names = folder_names(cards.size());
  require_usable_folder(request, names);
  const auto model = model_for(request, names, presentation, console);
  const auto lost = judge_gpu_count(model.settings, cards.size());

  const auto folder = request.output ? *request.output : make_default_folder();
  make_folder(folder);
  write_whole(folder / roster_name, fmt::format("{}\n", fmt::join(names, "\n")));
  std::vector<PrintedVerdict> verdicts(names.size());
  for (std::size_t index = 0; index < names.size(); ++index) {
    request.output = folder / names[index];
    if (!cards.empty()) {
      request.device = std::to_string(index);
      console.say(fmt::format("{} of {}", names[index], counted(cards.size(), "card")));
    }
    verdicts[index] = take_turn(request, presentation, model);
  }
  return sum_up(names, verdicts, lost, folder);
}

}  // namespace

int run_verb(const Request& given, const Presentation& presentation) {
  const bool all = given.device == all_devices;
  const auto resuming = resuming_every_card(given);
  if (all || resuming) require_flags_for_every_card(given, presentation);
  if (given.dry_run) return dry_run(given, presentation);
  if (resuming && !all && !given.device.empty()) {
    throw UsageError("--resume: that folder holds a run for each card. Leave --device out, or name one card's folder.");
  }
  if (all || resuming) return run_on_every_card(resuming.value_or(given), presentation);
  return run_on_one_card(with_resumed_folder(given), presentation, nullptr).verdict.exit_status();
}

}  // namespace gpuqual
