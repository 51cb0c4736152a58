#include <fmt/format.h>
#include <malloc.h>

#include <cstdlib>
#include <future>

#include "cli/case_filter.hpp"
#include "cli/command_line.hpp"
#include "cli/comparing.hpp"
#include "cli/load_runs.hpp"
#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Returns the runs of a fleet, or nothing if `directory` is a single run or the output of `ab`.
std::optional<FoundRuns> fleet_in(const fs::path& directory) {
  if (!is_directory_of_runs(directory) || holds_both_sides(directory)) return std::nullopt;
  auto found = find_runs({directory});
  return found.runs == std::vector{directory} ? std::nullopt : std::optional(std::move(found));
}

RunList pointers_to(const std::vector<RunResult>& runs) {
  RunList pointers;
  for (const auto& one : runs) pointers.push_back(&one);
  return pointers;
}

}  // namespace

int compare_subcommand(CommandLine& line) {
  fs::path earlier;
  fs::path later;
  line.add_value("BEFORE", "PATH",
                 "The baseline: a run's directory or results.jsonl, or a directory of many GPUs' runs",
                 store_in(earlier));
  line.add_value("AFTER", "PATH", "The run or fleet to compare with BEFORE", store_in(later));
  line.add_selection();
  line.add_compare_options();
  line.parse();
  const auto settings = requested_settings(line.request);
  const auto options = compare_options(settings);
  const auto& presentation = line.presentation;
  const CaseFilter filter(line.request);
  const auto earlier_fleet = fleet_in(earlier);
  const auto later_fleet = fleet_in(later);
  if (earlier_fleet && later_fleet) {
    auto before = load_runs(*earlier_fleet, earlier);
    auto after = load_runs(*later_fleet, later);
    RunList all;
    for (auto* runs : {&before.runs, &after.runs}) {
      for (auto& run : *runs) {
        filter.apply(run);
        all.push_back(&run);
      }
    }
    filter.require_match(all);
    const auto fleet = compare_fleets(pointers_to(before.runs), pointers_to(after.runs), after.missing, options);
    return print_verdict(fleet_verdict_text(fleet, presentation), fleet.verdict.exit_status());
  }
  if (earlier_fleet || later_fleet) {
    const auto [fleet, other] = earlier_fleet ? std::pair(earlier, later) : std::pair(later, earlier);
    read_for_comparison(other);  // throws a more specific error if this is not a run either
    throw UsageError(
        fmt::format("{0} is a directory of runs, and {1} is one run. Name a run in {0}, or two such directories.",
                    fleet.string(), other.string()));
  }
  // The heap of a reading thread would otherwise grow by one page, and so by one system call, at a time.
  mallopt(M_TOP_PAD, 4 * mebibyte);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet
  // The first record is reduced, and freed, while the second one is read.
  auto reducing = std::async(std::launch::async | std::launch::deferred, result_of, read_for_comparison(earlier));
  auto after = result_of(read_for_comparison(later));
  auto before = reducing.get();
  filter.apply(before);
  filter.apply(after);
  filter.require_match({&before, &after});
  const auto repeat = run_against(earlier, before.settings, after.settings, settings);
  if (presentation.format == Format::html) {
    const auto run_set = run_set_of(std::move(before), std::move(after), options, presentation.privacy);
    return print_verdict(comparison_html(run_set, repeat), run_set.upgrades.front().comparison.verdict.exit_status());
  }
  const auto comparison = compare(before, after, options);
  // Destructors are skipped, since freeing the results of large runs would take a twentieth of the total time.
  std::quick_exit(print_verdict(comparison_text(comparison, repeat, presentation), comparison.verdict.exit_status()));
}

}  // namespace gpuqual
