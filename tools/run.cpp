#include <fmt/core.h>

#include <iostream>

#include "analysis/verdict.hpp"
#include "core/text.hpp"
#include "report/report.hpp"
#include "runner/folder.hpp"
#include "runner/opening.hpp"
#include "runner/supervisor.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

bool try_write_reports(const Run& run, const fs::path& folder, Console& console) {
  try {
    write_reports(run, folder);
    return true;
  } catch (const std::runtime_error& error) {
    console.say(fmt::format("the reports are missing or out of date: {}", error.what()));
    return false;
  }
}

/// Reports on the run, and gives the exit status.
int conclude(Run run, const std::optional<EarlyEnd>& early_end, const fs::path& folder, Console& console) {
  console.clear();
  if (early_end) console.say("stopped: " + early_end->reason);
  if (early_end && early_end->unrecorded_failure) run.apply(*early_end->unrecorded_failure);
  const bool reported = try_write_reports(run, folder, console);
  const auto verdict = judge_run(run, reported ? "" : "the reports could not be written");
  if (verdict.incomplete) {
    console.say(fmt::format("to complete the run: {} run --resume {}", own_command(),
                            shell_quote(fs::absolute(folder).native())));
  }
  std::cout << "Run folder: " << printable(folder.native()) << "\n\n" << terminal_report(run, verdict) << std::flush;
  return verdict.exit_status;
}

int carry_out(Record& record, const std::optional<Resumed>& resumed, const fs::path& folder, const Launcher& launcher,
              Console& console) {
  console.open_log(folder / "workers.log");
  const auto early_end = supervise(record, resumed, launcher, console);
  return conclude(record.run(), early_end, folder, console);
}

}  // namespace

int run_verb(const Request& given) {
  const auto request = with_resumed_folder(given);
  auto record = open_existing_record(request);
  const bool resuming = record && record->holds_run();
  const auto settings = requested_settings(request, resuming ? record->run().settings() : RunSettings{});

  Console console;
  Launcher launcher(settings, console);
  if (!settings.check_only) Launcher::require(Job::time);
  const KernelCache cache(request.kernel_cache);
  launcher.use(cache);

  if (record && request.output && resuming) {
    const auto resumed = plan_resumption(record->run(), request.selection, settings, launcher);
    return carry_out(*record, resumed, *request.output, launcher, console);
  }
  auto header = plan_new_run(request.selection, settings, launcher);
  const auto folder = request.output ? *request.output : make_default_folder();
  if (!record) record.emplace(open_new_record(folder));
  record->start(std::move(header));
  return carry_out(*record, std::nullopt, folder, launcher, console);
}

}  // namespace gpuqual
