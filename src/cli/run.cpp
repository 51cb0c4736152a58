#include "cli/run.hpp"

#include <algorithm>
#include <iostream>

#include "analysis/timing_noise.hpp"
#include "cli/baseline.hpp"
#include "cli/comparing.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "runner/sharding.hpp"
#include "util/exit_status.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Only the families of plugins have a dot in their names.
void warn_of_idle_plugins(const RunSettings& settings, const std::vector<SelectedCase>& cases, Console& console) {
  const auto of_plugin = [](const SelectedCase& one) { return one.description.family.find('.') != std::string::npos; };
  if (settings.plugins.empty() || std::ranges::any_of(cases, of_plugin)) return;
  console.say("no case of a plugin was selected, so --plugin tests nothing. Name its cases, or a suite that has them.");
}

/// One `gpuqual run`, from its settings to its verdict.
class RunCommand {
 public:
  RunCommand(const Request& request, const RunSettings& settings, const Presentation& presentation)
      : request_(request),
        presentation_(presentation),
        settings_(settings),
        options_(compare_options(settings)),
        launcher_(launcher_for(settings, console_)),
        cache_(request.kernel_cache) {
    if (!settings.check_only) launcher_.require(Job::time);
    launcher_.use(cache_);
  }

  /// `cases` is empty unless they were selected already.
  RunHeader plan(std::vector<SelectedCase> cases) {
    const bool own_cases = !takes_cases_of_baseline(settings_);
    if (own_cases && cases.empty()) cases = Describer(launcher_).select(request_.selection);
    const auto machine = probe_machine(launcher_);
    find_baseline(machine.gpu);
    if (!own_cases && baseline_) cases = Describer(launcher_).select_again(cases_of(baseline_->run), console_);
    warn_of_idle_plugins(settings_, cases, console_);
    return plan_new_run(std::move(cases), machine, settings_, launcher_);
  }

  Resumed plan_resumption_of(const Run& run) {
    auto resumed = plan_resumption(run, request_.selection, settings_, launcher_);
    find_baseline(resumed.machine.gpu);
    return resumed;
  }

  PrintedVerdict carry_out(Record& record, const std::optional<Resumed>& resumed, const fs::path& directory) {
    console_.open_log(directory / "workers.log");
    const auto early_end = supervise(
        {{.record = record, .launcher = launcher_, .resumed = resumed, .jobs = request_.jobs}},
        [&] { return wanted_again(record.run()); }, console_);
    return end_run(final_result(record, early_end), directory, std::move(baseline_), settings_, options_, presentation_,
                   console_);
  }

 private:
  void find_baseline(const GpuInfo& gpu) { baseline_ = read_baseline(settings_, gpu, request_.output, console_); }

  [[nodiscard]] std::set<std::string> wanted_again(const Run& run) const {
    const auto summary = result_of(run);
    auto ids = unsteady_cases(summary, options_.thresholds);
    if (baseline_) ids.merge(suspects(baseline_->run, summary, options_));
    return ids;
  }

  const Request& request_;
  Presentation presentation_;
  RunSettings settings_;
  CompareOptions options_;
  Console console_;
  Launcher launcher_;
  KernelCache cache_;
  std::optional<Baseline> baseline_;
};

}  // namespace

void require_baseline_for_flags(const RunSettings& settings, const Presentation& presentation) {
  if (!settings.against.empty()) return;
  if (!settings.accept_files.empty()) throw UsageError("--accept needs --against");
  if (presentation.format != Format::terminal) throw UsageError("--format needs --against");
}

int dry_run(const Request& request, const Presentation& presentation) {
  if (request.resume) throw UsageError("--dry-run is for a new run, so it does not go with --resume");
  const auto settings = new_run_settings(request, request.against.has_value());
  require_baseline_for_flags(settings, presentation);
  compare_options(settings);
  Console console;
  const Launcher launcher(settings, console);
  Describer describer(launcher);
  describer.known_issues(settings.known_issue_files);
  const auto earlier =
      settings.against.empty() ? std::vector<SelectedCase>() : cases_of(any_baseline(settings.against));
  const bool own_cases = !takes_cases_of_baseline(settings);
  auto cases = own_cases ? describer.select(request.selection) : describer.select_again(earlier, console);
  if (!own_cases && cases.size() < earlier.size() && settings.accept_files.empty())
    throw UsageError("cases of the baseline would vanish, which fails the run. Give its --plugin again.");
  warn_of_idle_plugins(settings, cases, console);
  keep_shard(cases, settings.shard, settings.check_only);
  return print_verdict("Nothing was run. This command selects " + counted(cases.size(), "case") + ".\n", exit_ok);
}

PrintedVerdict run_on_one_gpu(const Request& request, const Presentation& presentation, const RunModel* model) {
  auto record = open_existing_record(request);
  const bool resuming = record && record->holds_run();
  const auto settings = [&] {
    if (resuming) return requested_settings(request, record->run().settings());
    if (model != nullptr) return requested_settings(request, model->settings);
    return new_run_settings(request, request.against.has_value());
  }();
  require_baseline_for_flags(settings, presentation);

  RunCommand command(request, settings, presentation);
  if (record && request.output && resuming) {
    return command.carry_out(*record, command.plan_resumption_of(record->run()), *request.output);
  }
  auto header = command.plan(model != nullptr ? model->cases : std::vector<SelectedCase>());
  if (model != nullptr) require_plugins_of_other_gpus(model->plugins, header.machine);
  const auto directory = request.output ? *request.output : make_default_directory();
  if (!record) record.emplace(open_new_record(directory));
  record->start(std::move(header));
  return command.carry_out(*record, std::nullopt, directory);
}

}  // namespace gpuqual
