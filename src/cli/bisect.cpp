#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <set>

#include "analysis/bisection.hpp"
#include "analysis/ranges.hpp"
#include "cli/comparing.hpp"
#include "cli/final_verdict.hpp"
#include "report/bisection_report.hpp"
#include "report/report.hpp"
#include "report/summary/software.hpp"
#include "results/flags.hpp"
#include "runner/gpus.hpp"
#include "runner/queries.hpp"
#include "runner/run_directory.hpp"
#include "runner/run_setup.hpp"
#include "toolkit/release_store.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Returns the directories of the toolkits that the user named, or else of all releases at hand.
std::vector<fs::path> toolkits_to_bisect(const std::vector<std::string>& named) {
  if (named.empty()) return releases_at_hand();
  std::vector<fs::path> directories;
  for (const auto& one : named) {
    auto directory = fs::absolute(resolve_release(one)).lexically_normal();
    if (!directory.has_filename()) directory = directory.parent_path();
    const auto same_name = [&](const fs::path& other) { return other.filename() == directory.filename(); };
    if (std::ranges::any_of(directories, same_name)) {
      throw UsageError(
          fmt::format("--toolkit {}: two toolkits are named {}. Name each once, through a link if need be.", one,
                      directory.filename().string()));
    }
    directories.push_back(std::move(directory));
  }
  // In the wrong order, a slowdown would read as a gain.
  const auto name_of_toolkit = [](const fs::path& one) { return one.filename().string(); };
  const auto is_version = [](const std::string& name) {
    return name.find_first_not_of("0123456789.") == std::string::npos;
  };
  if (std::ranges::all_of(directories, is_version, name_of_toolkit))
    std::ranges::sort(directories, NaturalLess(), name_of_toolkit);
  return directories;
}

/// The run with one release. Each has its own kernel cache, as the sides of `ab` have.
struct ReleaseRun {
  ReleaseRun(const fs::path& toolkit, RunSettings shared, const Request& request, Console& console)
      : name(toolkit.filename()),
        settings(with_toolkit(std::move(shared), toolkit)),
        launcher(launcher_for(settings, console)),
        cache(request.kernel_cache) {
    if (!settings.check_only) launcher.require(Job::time);
    launcher.use(cache);
  }

  static RunSettings with_toolkit(RunSettings base, const fs::path& toolkit) {
    base.toolkit = fs::weakly_canonical(toolkit);
    base.label = toolkit.filename();
    return base;
  }

  /// Plans the run, or returns why this release cannot be tested. Whatever a case then did would not be its doing.
  std::string plan(const std::vector<SelectedCase>& cases) try {
    std::set<std::string> needed;
    for (const auto& one : cases) needed.insert(one.description.libraries.begin(), one.description.libraries.end());
    std::erase_if(needed, [](const std::string& library) { return find_nvidia_library(library) == nullptr; });
    for (const auto& library : needed) {
      if (!find_vendor_library(settings.toolkit, library))
        return fmt::format("it has no {}, which the cases call", library_name(library));
    }
    const auto machine = probe_machine(launcher);
    const auto is_loaded = [&](const std::string& library) {
      return find_library(machine.libraries, library) != nullptr;
    };
    // Leaving a damaged release out would let the others pass for all that are at hand.
    if (!machine.problems.empty() && !std::ranges::all_of(needed, is_loaded)) {
      throw UsageError(
          fmt::format("{} cannot be tested: {}. Delete it and fetch it again, or name the others with --toolkit.", name,
                      as_clause(machine.problems.front())));
    }
    header = plan_new_run(cases, machine, settings, launcher);
    return "";
  } catch (const DriverTooOld& refusal) {
    return refusal.objection;
  }

  std::string name;
  RunSettings settings;
  Launcher launcher;
  KernelCache cache;
  RunHeader header;
  std::optional<Record> record;
};

/// One `gpuqual bisect`. Every release is run, since a fault may come and go, and halving would miss that.
class BisectCommand {
 public:
  BisectCommand(const Request& request, const Presentation& presentation)
      : request_(request),
        presentation_(presentation),
        shared_(new_run_settings(request, true)),
        options_(compare_options(shared_)),
        console_(console_for(presentation)) {
    shared_.alternation = random_id();
  }

  void plan(const std::vector<std::string>& named) {
    const auto toolkits = toolkits_to_bisect(named);
    const Launcher launcher(shared_, console_);
    const auto cases = Describer(launcher).select(request_.selection, &shared_.uncovered_calls);
    options_.asked = cases.size();
    for (const auto& toolkit : toolkits) {
      auto& release = releases_.emplace_back(toolkit, shared_, request_, console_);
      if (const auto objection = release.plan(cases); !objection.empty()) {
        // Status 0 would otherwise vouch for a toolkit that the user asked about and that never ran.
        if (!named.empty()) {
          throw UsageError(fmt::format("--toolkit {} cannot be tested: {}. Leave it out to test the others.",
                                       release.name, as_clause(objection)));
        }
        console_.say(fmt::format("{} is not tested: {}", release.name, objection));
        names_.left_out.push_back(release.name);
        releases_.pop_back();
        continue;
      }
      release.launcher.share_plans_with(releases_.front().launcher);
      names_.releases.push_back(release.name);
    }
    if (releases_.size() >= 2) return;
    throw UsageError(
        fmt::format("bisect needs two releases or more, and has {} that it can test. Fetch others with "
                    "gpuqual toolkit add, or name each with --toolkit.",
                    releases_.size()));
  }

  int execute() {
    const auto directory = output_directory(request_);
    std::vector<Task> tasks;
    for (auto& release : releases_) {
      auto& record = release.record.emplace(open_new_record(directory / release.name, false));
      tasks.push_back({.record = record, .launcher = release.launcher, .name = release.name, .jobs = request_.jobs});
    }
    for (auto task = tasks.begin(); auto& release : releases_) (task++)->record.start(std::move(release.header));
    console_.open_log(directory / "workers.log");
    const auto results = [&](const std::optional<EarlyEnd>& end) {
      return map_to_vector(tasks, [&](const Task& task) { return final_result(task.record, end); });
    };
    const auto to_time_again = [&] {
      const auto so_far = results(std::nullopt);
      return Bisection(so_far, options_).cases_to_time_again();
    };
    const auto runs = results(supervise(tasks, to_time_again, console_));

    const Bisection bisection(runs, options_);
    auto verdict = bisection.verdict();
    const auto write = [&] {
      for (std::size_t index = 0; index < runs.size(); ++index)
        write_reports(runs[index], directory / names_.releases[index], presentation_.privacy);
    };
    if (!try_writing(write, console_)) verdict.add({.kind = ReasonKind::reports_unwritten});
    console_.inform(
        fmt::format("the runs are in {0}. For a website of them: gpuqual report {0}", shell_quote(directory.native())));
    names_.repeat = [&](const ReleaseChange& change) { return ab_command(change, runs); };
    return print_verdict(bisection_text(bisection, verdict, names_, presentation_), verdict.exit_status());
  }

 private:
  [[nodiscard]] std::string ab_command(const ReleaseChange& change, const std::vector<RunResult>& runs) const {
    const RepeatCommand repeat{
        .head = fmt::format("{} ab {} {}", own_command(), shell_quote(runs[change.from].settings.toolkit),
                            shell_quote(runs[change.to].settings.toolkit)),
        .tail = execution_flags(shared_) + comparison_flags(shared_) + (shared_.check_only ? " --check-only" : ""),
        .selection = selection_arguments(request_)};
    return change.finding != nullptr ? repeat.of(*change.finding) : repeat.of(std::vector<std::string_view>{change.id});
  }

  const Request& request_;
  const Presentation& presentation_;
  RunSettings shared_;
  CompareOptions options_;
  Console console_;
  std::list<ReleaseRun> releases_;
  BisectionNames names_;
};

}  // namespace

int bisect_subcommand(CommandLine& line) {
  std::vector<std::string> toolkits;
  line.set_exit_status_help(
      "0 no release has a failure or a regression; 1 some release has; 2 bad usage; 3 no verdict.");
  line.add_selection();
  line.add_list(
      "--toolkit", "DIR",
      "Test this release or directory, not all that gpuqual toolkit list has at hand.\nGive directories oldest first",
      toolkits);
  line.add_device();
  line.add_run_options();
  line.add_threshold();
  line.add_allow_skips();
  line.add_privacy();
  line.add_verbosity();
  line.parse();
  if (line.request.selection.empty()) throw UsageError("name the case to follow through the releases, or a --suite");
  BisectCommand command(line.request, line.presentation);
  command.plan(toolkits);
  return command.execute();
}

}  // namespace gpuqual
