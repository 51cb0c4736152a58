#include <fmt/format.h>
#include <malloc.h>

#include <cstdlib>
#include <future>

#include "cli/comparing.hpp"
#include "cli/load_runs.hpp"
#include "cli/subcommands.hpp"
#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Empty unless it is a directory that holds runs or expects some.
std::optional<FoundRuns> fleet_in(const fs::path& directory) {
  if (!is_directory_of_runs(directory) || holds_both_sides(directory)) return std::nullopt;
  auto found = find_runs({directory});
  return found.runs == std::vector{directory} ? std::nullopt : std::optional(std::move(found));
}

class FleetDirectory {
 public:
  FleetDirectory(const FoundRuns& found, const fs::path& root) : results_(found.runs.size()) {
    absent_ = load_runs(found, root, [&](std::size_t index, RunResult run) { results_[index] = std::move(run); });
  }

  [[nodiscard]] RunList runs() const {
    RunList read;
    for (const auto& one : results_) {
      if (!one.directory.empty()) read.push_back(&one);
    }
    return read;
  }

  [[nodiscard]] const std::vector<MissingRun>& absent() const { return absent_; }

 private:
  std::vector<RunResult> results_;
  std::vector<MissingRun> absent_;
};

}  // namespace

int compare_subcommand(const Request& request, const Pair& runs, const Presentation& presentation) {
  const auto settings = requested_settings(request);
  const auto options = compare_options(settings);
  const auto [format, privacy] = presentation;
  const auto earlier_fleet = fleet_in(runs.before);
  const auto later_fleet = fleet_in(runs.after);
  if (earlier_fleet && later_fleet) {
    const FleetDirectory before(*earlier_fleet, runs.before);
    const FleetDirectory after(*later_fleet, runs.after);
    const auto fleet = compare_fleets(before.runs(), after.runs(), after.absent(), options);
    return print_verdict(fleet_verdict_text(fleet, format, privacy), fleet.verdict.exit_status());
  }
  if (earlier_fleet || later_fleet) {
    const auto& [fleet, other] = earlier_fleet ? runs : Pair{runs.after, runs.before};
    read_for_comparison(other);  // says what is wrong with it, if it is no run either
    throw UsageError(
        fmt::format("{0} is a directory of runs, and {1} is one run. Name a run in {0}, or two such directories.",
                    fleet.string(), other.string()));
  }
  // The heap of a reading thread would otherwise grow by one page, and so by one system call, at a time.
  mallopt(M_TOP_PAD, 4 * mebibyte);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet
  // The first record is reduced, and freed, while the second one is read.
  auto reducing = std::async(std::launch::async | std::launch::deferred, result_of, read_for_comparison(runs.before));
  auto after = result_of(read_for_comparison(runs.after));
  auto before = reducing.get();
  const auto repeat = run_against(runs.before, before.settings, after.settings, settings);
  if (format == Format::html) {
    const auto run_set = run_set_of(std::move(before), std::move(after), options, privacy);
    return print_verdict(comparison_html(run_set, repeat), run_set.upgrades.front().comparison.verdict.exit_status());
  }
  const auto comparison = compare(before, after, options);
  // To free the results of large runs one by one would take a twentieth of the time.
  std::quick_exit(
      print_verdict(comparison_text(comparison, repeat, format, privacy), comparison.verdict.exit_status()));
}

}  // namespace gpuqual
