#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/compare/acceptance.hpp"
#include "analysis/compare/grouping.hpp"
#include "analysis/compare/times.hpp"

namespace gpuqual {

/// What to make of the differences between two runs.
struct Terms {
  Thresholds thresholds;
  std::vector<Acceptance> acceptances;
  bool narrowed = false;     ///< Only the cases of the later run were asked for, so no other has vanished.
  bool checks_only = false;  ///< No times were asked for, so none is missing.
  std::size_t asked = 0;     ///< How many cases were, if that may be more than the runs have.
  bool by_version = false;   ///< The runs were put in order by their versions, so either may have started first.
  Company company;
};

/// It points into the two runs.
struct Comparison {
  Sides sides;
  std::vector<TimeChange> times;
  std::vector<Finding> findings;  ///< Worst first, and the accepted ones last.
  std::vector<Group> groups;
  std::size_t asked = 0;
  std::size_t compared = 0;   ///< Checked in both runs.
  std::size_t hashed = 0;     ///< Of those, the ones whose output both runs hashed,
  std::size_t identical = 0;  ///< and the ones whose hashes agree.

  int exit_status = 1;
  bool merely_noisy = false;  ///< There is no verdict for wide intervals alone: nothing is missing or probably slower.
  std::string line;           ///< The verdict.
  std::vector<std::string> notes;  ///< What else a reader should know, a sentence each.
};

Comparison compare(const RunSummary& before, const RunSummary& after, const Terms& terms);

/// The ids of the cases that deserve another round before there is a verdict: those that are inconclusive, and, until
/// they have had three rounds more than the others, those that look slower.
std::set<std::string> suspects(const RunSummary& before, const RunSummary& after, const Terms& terms);

}  // namespace gpuqual
