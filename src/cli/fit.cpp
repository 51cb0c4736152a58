#include <fmt/format.h>

#include "analysis/fit/id_edits.hpp"
#include "analysis/fit/recorded_source.hpp"
#include "cli/command_line.hpp"
#include "cli/comparing.hpp"
#include "cli/gpu_source.hpp"
#include "report/fit_report.hpp"
#include "runner/gpus.hpp"
#include "suite/id_parts.hpp"
#include "util/terminal.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// A family that states no options for `fit` is assumed to use the same option names as the built-in families.
FitOptions conventional_options(const Description& description, const std::string& pattern) {
  const auto& id = description.id;
  FitOptions options{.inplace = "inplace",
                     .methods = {fit::with_option(fit::without_option(id, "factor"), "impl=rows"),
                                 fit::with_option(fit::without_option(id, "chunk"), "impl=fused"),
                                 fit::with_option(id, "factor=7"), fit::with_option(id, "factor=13")},
                     .budgets = {"budget", "chunk"},
                     .staged = "impl=staged"};
  for (const auto& [key, name] : {std::pair("batch", "batch"), {"count", "windows"}, {"points", "points"}}) {
    const auto trait = description.traits.find(name);
    const auto in_trait = trait == description.traits.end() ? std::nullopt : parse_unsigned(trait->second);
    const bool named = count_in(id, key) || count_in(pattern, key);
    if (!named && !(in_trait && options.batch.empty())) continue;
    options.batch = key;
    options.batch_size = count_in(id, key).value_or(in_trait.value_or(1));
    if (named) break;
  }
  return options;
}

/// Finds the one case that the pattern names, and asks its family which options `fit` may change.
fit::Question question_about(const std::string& pattern, Describer& describer) {
  const auto cases = describer.select({.patterns = {pattern}});
  auto id = cases.front().description.id;
  if (cases.size() > 1) {
    throw UsageError(fmt::format("fit takes one case, but {} expands to {}. Name one, such as {}.", abridged(pattern),
                                 cases.size(), id));
  }
  std::optional<FitOptions> stated;
  const auto description = describer.describe(id, &stated);
  const auto options = stated ? *stated : conventional_options(description, lower_case(pattern));
  // The canonical id omits a batch that is at its default, but typing one tells --largest to vary it.
  if (count_in(lower_case(pattern), options.batch) && !count_in(id, options.batch)) {
    id = fit::with_option(id, fmt::format("{}={}", options.batch, options.batch_size));
  }
  return {.id = id, .options = options};
}

struct FitRequest {
  std::string pattern;
  std::optional<std::filesystem::path> from;
  bool largest = false;
  bool no_alternatives = false;
  bool json = false;
};

FitRequest parse_fit_request(CommandLine& line) {
  FitRequest wanted;
  line.set_exit_status_help("0 the case fits; 1 it does not; 2 bad usage; 3 it could not be measured.");
  line.add_value("CASE", "ID", "One case, such as fft/c2c/f32/8192x8192", store_in(wanted.pattern));
  line.add_memory();
  line.add_flag("--largest", "Find the largest size that fits: the batch if CASE names one, or else the length or edge",
                wanted.largest);
  line.add_flag("--no-alternatives", "Measure only this case, and suggest no alternatives", wanted.no_alternatives);
  line.add_value("--from", "RUN", "Answer from a saved run; needs no GPU", store_in(wanted.from));
  line.add_choice("--format", "terminal (the default) or json", {"terminal", "json"},
                  [&](std::size_t index) { wanted.json = index == 1; });
  line.add_toolkit();
  line.add_device();
  line.add_plugins();
  line.add_worker_options();
  line.parse();
  return wanted;
}

std::string styled_fit_text(const FitReport& report, const Terminal& terminal) {
  const auto text = fit_text(report);
  const auto last_line = text.rfind('\n', text.size() - 2) + 1;
  return text.substr(0, last_line) +
         terminal.with_styled_status(text.substr(last_line), style_of_exit_status(report.answer.exit_status()));
}

}  // namespace

int fit_subcommand(CommandLine& line) {
  const auto wanted = parse_fit_request(line);
  const auto& request = line.request;
  if (wanted.from && request.toolkit) throw UsageError("--from answers from a record, so --toolkit cannot change it");
  if (wanted.from && !request.device.empty()) throw UsageError("--from answers from a record, and needs no --device");
  Console console;
  auto launcher = launcher_for(requested_settings(request), console);
  const KernelCache cache(request.kernel_cache);
  launcher.use(cache);
  Describer describer(launcher);
  auto question = question_about(wanted.pattern, describer);
  question.memory_bytes = request.memory_bytes;
  question.largest = wanted.largest;
  question.alternatives = !wanted.no_alternatives;
  FitReport report;
  if (wanted.from) {
    const auto run = read_for_comparison(*wanted.from);
    fit::RecordedSource source(run, [&](const std::string& id) { return describer.describe(id); });
    const auto cap_bytes = run.settings().memory_bytes;
    if (!question.memory_bytes) question.memory_bytes = cap_bytes;
    report = {.answer = fit::answer(question, source),
              .machine = run.latest_machine(),
              .record = wanted.from->string(),
              .record_cap_bytes = cap_bytes,
              .record_is_survey = run.settings().is_survey()};
  } else {
    GpuSource source(launcher, describer, console, request.memory_bytes.has_value());
    report.answer = fit::answer(question, source);
    report.machine = source.machine();
  }
  console.clear();
  return print_verdict(wanted.json ? fit_json(report) : styled_fit_text(report, line.presentation.terminal),
                       report.answer.exit_status());
}

}  // namespace gpuqual
