#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/fleet/fleet.hpp"
#include "analysis/survey/surveyed_run.hpp"

// Any number of runs side by side.
namespace gpuqual {

/// A case in one run. Both are null if the run does not have it.
struct Sighting {
  const Figures* figures = nullptr;
  const CaseDetail* detail = nullptr;
  bool of_peer = false;  ///< Another card speaks for its stack, so it is no part of the history.

  [[nodiscard]] bool timed() const { return figures != nullptr && figures->time_ms; }
  [[nodiscard]] bool passed() const { return figures != nullptr && figures->outcome == Outcome::passed; }
};

/// What a comparison finds between a case and the same case in an earlier run on that card.
struct Step {
  std::size_t from = 0;
  std::size_t to = 0;
  Kind kind = Kind::wrong;
  std::optional<double> ratio;
};

struct SurveyedCase {
  std::string_view id;
  std::string_view family;
  bool on_gpu = false;
  const CaseDetail* detail = nullptr;  ///< From the first run that has it.
  std::vector<Sighting> sightings;     ///< One for each run.
  std::vector<Step> steps;
};

struct Family {
  std::string_view name;
  std::span<const SurveyedCase> cases;
};

struct Upgrade {
  std::size_t before = 0;
  std::size_t after = 0;
  Comparison comparison;  ///< Not redacted.
};

/// Its parts point into its runs, so it can be moved and not copied.
struct Survey {
  Privacy privacy = Privacy::hide;
  std::vector<std::unique_ptr<const SurveyedRun>> runs;
  std::vector<SurveyedCase> cases;  ///< By family, and then in the natural order of their ids.
  std::vector<Family> families;
  std::vector<Upgrade> upgrades;
  std::optional<Fleet> fleet;
  std::vector<std::unique_ptr<const SurveyedRun>> unlisted;  ///< The fleet's cards that are too many for `runs`.
};

/// Puts the runs in the order of their cards, drivers, libraries and starts, whatever order they came in. Each is
/// compared with the latest before it, on the same model of card, that have its cases. Of peers in a fleet only the
/// typical one is, so that a bad card is not taken for a bad upgrade.
Survey survey_of(std::vector<SurveyedRun> runs, Privacy privacy, std::vector<Absentee> absent = {});

/// Two runs in the order given, whatever their cards, compared on `terms`.
Survey survey_of(SurveyedRun before, SurveyedRun after, const Terms& terms, Privacy privacy);

}  // namespace gpuqual
