#include <fmt/format.h>

#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "tools/comparing.hpp"
#include "tools/muster.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

/// Empty unless it is a folder that holds runs or expects some.
std::optional<FoundRuns> fleet_in(const fs::path& folder) {
  if (!is_folder_of_runs(folder) || holds_both_sides(folder)) return std::nullopt;
  auto found = find_runs({folder});
  return found.runs == std::vector{folder} ? std::nullopt : std::optional(std::move(found));
}

class FleetFolder {
 public:
  FleetFolder(const FoundRuns& found, const fs::path& root) : summaries_(found.runs.size()) {
    absent_ = muster(found, root, [&](std::size_t index, const Run& run, std::string folder) {
      summaries_[index] = summarise(run);
      summaries_[index].folder = std::move(folder);
    });
  }

  [[nodiscard]] RunList runs() const {
    RunList read;
    for (const auto& one : summaries_) {
      if (!one.folder.empty()) read.push_back(&one);
    }
    return read;
  }

  [[nodiscard]] const std::vector<Absentee>& absent() const { return absent_; }

 private:
  std::vector<RunSummary> summaries_;
  std::vector<Absentee> absent_;
};

}  // namespace

// It reads one run at a time, so that only one is in memory whole.
int compare_verb(const Request& request, const Pair& runs, const Presentation& presentation) {
  const auto settings = requested_settings(request);
  const auto terms = terms_of(settings);
  const auto [format, privacy] = presentation;
  const auto earlier_fleet = fleet_in(runs.before);
  const auto later_fleet = fleet_in(runs.after);
  if (earlier_fleet && later_fleet) {
    const FleetFolder before(*earlier_fleet, runs.before);
    const FleetFolder after(*later_fleet, runs.after);
    const auto fleet = compare_fleets(before.runs(), after.runs(), after.absent(), terms);
    return print_verdict(fleet_verdict_text(fleet, format, privacy), fleet.exit_status);
  }
  if (earlier_fleet || later_fleet) {
    const auto& [fleet, other] = earlier_fleet ? runs : Pair{runs.after, runs.before};
    read_for_comparison(other);  // says what is wrong with it, if it is no run either
    throw UsageError(fmt::format("{0} is a folder of runs, and {1} is one run. Name a run in {0}, or two such folders.",
                                 fleet.string(), other.string()));
  }
  if (format == Format::html) {
    auto before = surveyed(read_for_comparison(runs.before), privacy);
    auto after = surveyed(read_for_comparison(runs.after), privacy);
    const auto repeat = run_against(runs.before, after.summary.settings, settings);
    const auto survey = survey_of(std::move(before), std::move(after), terms, privacy);
    return print_verdict(comparison_html(survey, repeat), survey.upgrades.front().comparison.exit_status);
  }
  const auto before = summarise(read_for_comparison(runs.before));
  const auto after = summarise(read_for_comparison(runs.after));
  const auto comparison = compare(before, after, terms);
  return print_verdict(comparison_text(comparison, run_against(runs.before, after.settings, settings), format, privacy),
                       comparison.exit_status);
}

}  // namespace gpuqual
