#include <fmt/format.h>

#include "cli/comparing.hpp"
#include "cli/final_verdict.hpp"
#include "cli/subcommands.hpp"
#include "report/report.hpp"
#include "results/flags.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// The directory of the workers, if `side` is a build of gpuqual: its checkout, its build directory, or one of its
/// programs.
std::optional<fs::path> programs_in(const fs::path& side) {
  std::error_code unreadable;
  const bool is_program = fs::is_regular_file(side, unreadable) && side.filename().native().starts_with("gpuqual");
  for (const auto& directory : {is_program ? side.parent_path() : side, side / "bin", side / "build/bin"}) {
    if (fs::exists(directory / "gpuqual-check", unreadable)) return directory;
  }
  return std::nullopt;
}

RunSettings settings_for(const fs::path& side, RunSettings settings) {
  std::error_code error;
  const auto path = fs::canonical(side, error);
  if (error) throw UsageError(fmt::format("{}: {}", side.string(), error.message()));
  if (const auto programs = programs_in(path)) {
    settings.programs = *programs;
    return settings;
  }
  const auto supplies = [&](const char* name) { return find_vendor_library(path, name).has_value(); };
  if (std::ranges::none_of(vendor_libraries, supplies)) {
    throw UsageError(
        fmt::format("{} is neither a toolkit, with {}, nor a build of "
                    "gpuqual, with gpuqual-check. To compare stored runs, use gpuqual compare.",
                    side.string(), vendor_libraries_text()));
  }
  settings.toolkit = path;
  return settings;
}

/// One of the two stacks. Each has its own kernel cache, so that neither finds the other's kernels.
struct Side {
  Side(const fs::path& path, const RunSettings& shared, const Request& request, Console& console)
      : settings(settings_for(path, shared)), launcher(launcher_for(settings, console)), cache(request.kernel_cache) {
    if (!settings.check_only) launcher.require(Job::time);
    launcher.use(cache);
  }

  [[nodiscard]] RunHeader plan(const std::vector<SelectedCase>& cases, Console& console) const {
    return plan_new_run(Describer(launcher).select_again(cases, console), probe_machine(launcher), settings, launcher);
  }

  RunSettings settings;
  Launcher launcher;
  KernelCache cache;
};

std::set<std::string> wanted_again(const Run& a, const Run& b, const CompareOptions& options) {
  const auto before = result_of(a);
  const auto after = result_of(b);
  return suspects(before, after, options);
}

RepeatCommand repeat_of(const Pair& runs, const RunSettings& shared, const Request& request) {
  return {.head = fmt::format("{} ab {} {}", own_command(), shell_quote(fs::canonical(runs.before).native()),
                              shell_quote(fs::canonical(runs.after).native())),
          .tail = shaping_flags(shared) + judging_flags(shared),
          .selection = selection_arguments(request)};
}

}  // namespace

int ab_subcommand(const Request& request, const Pair& runs, const Presentation& presentation) {
  auto shared = new_run_settings(request, true);
  shared.alternation = random_id();
  auto options = compare_options(shared);
  Console console;
  const Side a(runs.before, shared, request, console);
  Side b(runs.after, shared, request, console);
  b.launcher.share_plans_with(a.launcher);
  const auto repeat = repeat_of(runs, shared, request);
  const auto cases = Describer(Launcher(shared, console)).select(request.selection);
  options.asked = cases.size();
  auto header_a = a.plan(cases, console);
  auto header_b = b.plan(cases, console);

  const auto directory = request.output ? *request.output : make_default_directory();
  auto record_a = open_new_record(directory / "a", false);
  auto record_b = open_new_record(directory / "b", false);
  record_a.start(std::move(header_a));
  record_b.start(std::move(header_b));
  console.open_log(directory / "workers.log");
  const auto early_end = supervise(
      {{.record = record_a, .launcher = a.launcher, .name = "A", .jobs = request.jobs},
       {.record = record_b, .launcher = b.launcher, .name = "B", .jobs = request.jobs}},
      [&] { return wanted_again(record_a.run(), record_b.run(), options); }, console);

  bool reported = true;
  const auto finish = [&](const Record& record, const char* name) {
    auto run = final_result(record, early_end);
    reported = try_writing([&] { write_reports(run, directory / name, presentation.privacy); }, console) && reported;
    return run;
  };
  auto before = finish(record_a, "a");
  auto after = finish(record_b, "b");
  console.say("the runs and the verdict are in " + directory.string());
  return conclude({std::move(before), std::move(after), options, repeat, reported}, presentation, directory, console)
      .verdict.exit_status();
}

}  // namespace gpuqual
