#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/analysis/run_sets.hpp"

namespace gpuqual::test {

/// A run of two cases with a driver of that version.
inline RunBuilder on_driver(int version) {
  return with_versions(sized_run({"c/1", "c/2"}), std::to_string(version), "9");
}

inline RunBuilder ending_as(RunBuilder draft, const Status& status) {
  draft.check("c/1").status = status;
  return draft;
}

/// A known bug leaves the run's verdict a pass.
inline RunBuilder with_known_wrong_numbers(RunBuilder draft) {
  return ending_as(std::move(draft), {.outcome = Outcome::known});
}

inline RunBuilder cut_short(RunBuilder draft) {
  draft.finished = false;
  return draft;
}

inline RunBuilder checks_on_driver(int version) {
  auto checks = with_versions(RunBuilder(numbered(2), 0), std::to_string(version), "9").a_day_later();
  checks.header.settings.check_only = true;
  return checks;
}

inline std::vector<Objection> objections_of(const RunSet& run_set) {
  return map_to_vector(run_set.recommendations.at(0).stacks, &Stack::objection);
}

}  // namespace gpuqual::test
