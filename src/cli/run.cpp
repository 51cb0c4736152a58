#include "cli/run.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "analysis/timing_noise.hpp"
#include "cli/comparing.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "runner/sharding.hpp"
#include "suite/id_parts.hpp"
#include "util/exit_status.hpp"
#include "util/quantity.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Only the families of plugins have a dot in their names.
void warn_of_unused_plugins(const RunSettings& settings, const std::vector<SelectedCase>& cases, Console& console) {
  const auto of_plugin = [](const SelectedCase& one) { return is_plugin_family(one.description.family); };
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
        console_(console_for(presentation)),
        launcher_(launcher_for(settings, console_)),
        cache_(request.kernel_cache) {
    if (!settings.check_only) launcher_.require(Job::time);
    launcher_.use(cache_);
  }

  /// `cases` is empty unless `--device all` has already selected them.
  RunHeader plan(std::vector<SelectedCase> cases) {
    const bool own_cases = !takes_cases_of_baseline(settings_);
    if (own_cases && cases.empty())
      cases = Describer(launcher_).select(selection_of(request_, settings_), &settings_.uncovered_calls);
    const auto machine = probe_machine(launcher_);
    find_baseline(machine.gpu);
    // A soak times its cases only if the comparison has a use for the times.
    if (settings_.duration_s && baseline_ && baseline_->run.settings.check_only) settings_.check_only = true;
    if (own_cases && baseline_) take_calls_of_baseline(cases, baseline_->run);
    if (!own_cases && baseline_) {
      cases = Describer(launcher_).select_again(cases_of(baseline_->run), console_);
      settings_.uncovered_calls = baseline_->run.settings.uncovered_calls;
    }
    warn_of_unused_plugins(settings_, cases, console_);
    return plan_new_run(std::move(cases), machine, settings_, launcher_);
  }

  Resumed plan_resumption_of(const Run& run) {
    auto resumed = plan_resumption(run, request_.selection, settings_, launcher_);
    find_baseline(resumed.machine.gpu);
    return resumed;
  }

  PrintedVerdict execute(Record& record, const std::optional<Resumed>& resumed, const fs::path& directory) {
    console_.open_log(directory / "workers.log");
    const auto early_end = supervise(
        {{.record = record,
          .launcher = launcher_,
          .resumed = resumed,
          .jobs = request_.jobs,
          .timed_in_baseline = baseline_ ? timed_ids_of(baseline_->run) : std::set<std::string>()}},
        [&] { return std::vector(1, select_for_extra_round(record.run())); }, console_);
    return finish_run(final_result(record, early_end), directory, std::move(baseline_), settings_, options_,
                      presentation_, console_);
  }

 private:
  void find_baseline(const GpuInfo& gpu) { baseline_ = read_baseline(settings_, gpu, request_.output, console_); }

  [[nodiscard]] std::set<std::string> select_for_extra_round(const Run& run) const {
    const auto summary = result_of(run);
    auto ids = unsteady_cases(summary, options_.thresholds);
    if (baseline_) ids.merge(cases_to_measure_again(baseline_->run, summary, options_));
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

/// Finds the mistakes in a request that can be found without a GPU.
int dry_run(const Request& request, const Presentation& presentation) {
  if (request.resume) throw UsageError("--dry-run is for a new run, so it does not go with --resume");
  const auto settings = new_run_settings(request, request.against.has_value());
  require_baseline_for_flags(settings, presentation);
  compare_options(settings);
  auto console = console_for(presentation);
  const Launcher launcher(settings, console);
  Describer describer(launcher);
  describer.known_issues(settings.known_issue_files);
  const auto earlier =
      settings.against.empty() ? std::vector<SelectedCase>() : cases_of(any_baseline(settings.against));
  const bool own_cases = !takes_cases_of_baseline(settings);
  auto cases = own_cases ? describer.select(selection_of(request, settings)) : describer.select_again(earlier, console);
  if (!own_cases && cases.size() < earlier.size() && settings.accept_files.empty())
    throw UsageError("some cases of the baseline are unknown here, so the run would fail. Give its --plugin again.");
  warn_of_unused_plugins(settings, cases, console);
  keep_shard(cases, settings.shard, settings.check_only);
  return print_verdict("Nothing was run. This command selects " + counted(cases.size(), "case") + ".\n", exit_ok);
}

}  // namespace

void require_baseline_for_flags(const RunSettings& settings, const Presentation& presentation) {
  if (!settings.against.empty()) return;
  if (!settings.accept_files.empty()) throw UsageError("--accept needs --against");
  if (presentation.format != Format::terminal) throw UsageError("--format needs --against");
}

PrintedVerdict run_on_one_gpu(const Request& request, const Presentation& presentation, const RunTemplate* common) {
  auto record = open_existing_record(request);
  const bool resuming = record && record->holds_run();
  const auto settings = [&] {
    if (resuming) return requested_settings(request, record->run().settings());
    if (common != nullptr) return requested_settings(request, common->settings);
    return new_run_settings(request, request.against.has_value());
  }();
  require_baseline_for_flags(settings, presentation);

  RunCommand command(request, settings, presentation);
  if (record && request.output && resuming) {
    return command.execute(*record, command.plan_resumption_of(record->run()), *request.output);
  }
  auto header = command.plan(common != nullptr ? common->cases : std::vector<SelectedCase>());
  const auto changes =
      common != nullptr ? plugin_differences(common->plugins, header.machine.plugins) : std::vector<std::string>();
  if (!changes.empty()) {
    throw UsageError(
        fmt::format("a plugin changed after the first GPU's run began: {}. Restore it and resume, or start a new run.",
                    fmt::join(changes, "; ")));
  }
  const auto directory = output_directory(request);
  if (!record) record.emplace(open_new_record(directory));
  record->start(std::move(header));
  return command.execute(*record, std::nullopt, directory);
}

int run_subcommand(CommandLine& line) {
  auto& request = line.request;
  const auto& presentation = line.presentation;
  bool is_dry_run = false;
  line.add_selection();
  line.add_toolkit();
  line.add_memory();
  line.add_device("The GPU to use, by its index in gpuqual cards or its UUID, or all to test each in turn");
  line.offer_values("--device", {std::string(all_devices)});
  line.add_shard();
  line.add_run_options();
  line.add_value("--duration", "TIME",
                 "After the checks, keep the GPU under full load for this long, such as 90s, 10m or 2h,\n"
                 "and check every result. The default suite is then soak, and nothing is timed",
                 [&](const std::string& value) { request.duration_s = read_duration_s(value); });
  line.add_flag("--survey",
                "Map thousands of sizes: check them in parallel, and time each briefly in one round.\n"
                "A survey gives no verdict on speed in a comparison",
                request.survey);
  line.add_label();
  line.add_flag("--resume", "Finish an interrupted run: --resume DIR, or --resume -o DIR to start one if none exists",
                request.resume);
  line.add_flag("--dry-run", "Validate the options and cases without running anything; needs no GPU", is_dry_run);
  line.add_value("--against", "RUN",
                 "Run a baseline's cases and compare with it. In a directory of baselines, this GPU's\n"
                 "is used. Pass the baseline's --plugin options again",
                 store_in(request.against));
  line.add_compare_options();
  line.parse();

  const auto resuming = resuming_every_gpu(request);
  const bool all = request.device == all_devices || resuming;
  if (all && request.shard) throw UsageError("--device all gives each GPU every case, so it does not go with --shard");
  if (all && presentation.format != Format::terminal) {
    throw UsageError(
        "--format does not go with --device all. Each GPU's directory has its comparison in every format.");
  }
  if (is_dry_run) return dry_run(request, presentation);
  if (!all) return run_on_one_gpu(with_resumed_directory(request), presentation, nullptr).verdict.exit_status();
  if (request.device != all_devices && !request.device.empty()) {
    throw UsageError("--resume: that directory holds a run for each GPU. Omit --device, or name one GPU's directory.");
  }
  return run_on_every_gpu(resuming.value_or(request), presentation);
}

}  // namespace gpuqual
