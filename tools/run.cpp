#include "tools/run.hpp"

#include <fmt/format.h>

#include <iostream>

#include "analysis/precision.hpp"
#include "analysis/verdict.hpp"
#include "core/text.hpp"
#include "report/report.hpp"
#include "runner/cards.hpp"
#include "runner/folder.hpp"
#include "runner/opening.hpp"
#include "runner/queries.hpp"
#include "tools/baseline.hpp"
#include "tools/comparing.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// One `gpuqual run`, from its settings to its verdict.
class RunCommand {
 public:
  RunCommand(const Request& request, const RunSettings& settings, const Presentation& presentation)
      : request_(request),
        presentation_(presentation),
        settings_(settings),
        terms_(terms_of(settings)),
        launcher_(launcher_for(settings, console_)),
        cache_(request.kernel_cache) {
    if (!settings.check_only) launcher_.require(Job::time);
    launcher_.use(cache_);
  }

  /// `cases` is empty unless they were selected already.
  RunHeader plan(std::vector<SelectedCase> cases) {
    const bool own_cases = settings_.against.empty() || terms_.narrowed;
    if (own_cases && cases.empty()) cases = Describer(launcher_).select(request_.selection);
    const auto machine = probe_machine(launcher_);
    read_baseline(machine.gpu);
    if (!own_cases) cases = Describer(launcher_).select_again(cases_of_baseline(), console_);
    return plan_new_run(std::move(cases), machine, settings_, launcher_);
  }

  Resumed plan_resumption_of(const Run& run) {
    auto resumed = plan_resumption(run, request_.selection, settings_, launcher_);
    read_baseline(resumed.machine.gpu);
    return resumed;
  }

  Conclusion carry_out(Record& record, const std::optional<Resumed>& resumed, const fs::path& folder) {
    console_.open_log(folder / "workers.log");
    const auto early_end = supervise(
        {{.record = record, .launcher = launcher_, .resumed = resumed, .jobs = request_.jobs}},
        [&] { return wanted_again(record.run()); }, console_);
    return report(final_run(record, early_end), folder);
  }

 private:
  void read_baseline(const GpuInfo& gpu) {
    if (settings_.against.empty()) return;
    baseline_path_ = choose_baseline(settings_.against, gpu, request_.output);
    baseline_ = surveyed(read_for_comparison(baseline_path_), presentation_.privacy);
    console_.say("the baseline is " + baseline_path_.string());
    if (!baseline_->summary.gaps.empty())
      console_.say("it is incomplete, so the verdict cannot be a pass: " + baseline_->summary.gaps.front());
  }

  [[nodiscard]] std::vector<SelectedCase> cases_of_baseline() const {
    std::vector<SelectedCase> cases;
    if (!baseline_) return cases;
    for (const auto& one : baseline_->summary.cases) {
      if (!one.added) cases.push_back({.description = {.id = one.id}, .timed = one.timed});
    }
    return cases;
  }

  [[nodiscard]] std::set<std::string> wanted_again(const Run& run) const {
    const auto summary = summarise(run);
    auto ids = unsteady_cases(summary, terms_.thresholds);
    if (baseline_) ids.merge(suspects(baseline_->summary, summary, terms_));
    return ids;
  }

  Conclusion report(const Run& run, const fs::path& folder) {
    const bool reported = try_writing([&] { write_reports(run, folder, presentation_.privacy); }, console_);
    const auto verdict = judge_run(run, reported ? "" : unwritten_reports);
    if (verdict.incomplete) {
      console_.say(fmt::format("to complete the run: {} run --resume {}", own_command(),
                               shell_quote(fs::absolute(folder).native())));
    }
    (presentation_.format == Format::terminal ? std::cout : std::cerr)
        << "Run folder: " << printable(folder.native()) << "\n\n";
    if (!baseline_) {
      std::cout << terminal_report(run, verdict) << std::flush;
      return {verdict.exit_status, verdict.line};
    }
    return conclude({.before = std::move(*baseline_),
                     .after = surveyed(run, presentation_.privacy),
                     .terms = terms_,
                     .repeat = run_against(baseline_path_, settings_, settings_),
                     .reported = reported},
                    presentation_, folder, console_);
  }

  const Request& request_;
  Presentation presentation_;
  RunSettings settings_;
  Terms terms_;
  Console console_;
  Launcher launcher_;
  KernelCache cache_;
  fs::path baseline_path_;
  std::optional<SurveyedRun> baseline_;
};

}  // namespace

void require_baseline_for_flags(const RunSettings& settings, const Presentation& presentation) {
  if (!settings.against.empty()) return;
  if (!settings.accept_files.empty()) throw UsageError("--accept needs --against");
  if (presentation.format != Format::terminal) throw UsageError("--format needs --against");
}

Conclusion run_on_one_card(const Request& request, const Presentation& presentation, const RunModel* model) {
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
  const auto folder = request.output ? *request.output : make_default_folder();
  if (!record) record.emplace(open_new_record(folder));
  record->start(std::move(header));
  return command.carry_out(*record, std::nullopt, folder);
}

}  // namespace gpuqual
