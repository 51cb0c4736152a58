#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/fleet/cohort.hpp"

// Two fleets, card by card. It points into their runs.
namespace gpuqual {

struct ModelVerdict {
  std::string model;
  std::vector<Cohort> cohorts;  ///< The largest first.
  RunList missing;              ///< The earlier runs of the cards that never reported.
  RunList newcomers;            ///< The later runs that have no earlier one.
  int exit_status = 1;
  std::string line;
};

struct FleetComparison {
  std::vector<ModelVerdict> models;
  std::vector<Absentee> absent;  ///< Expected in the later fleet, and not known to be of any model.
  int exit_status = 1;
  std::string line;
  std::vector<std::string> notes;  ///< What holds for every card.
};

/// `absent` are those of the later fleet. Throws UsageError as `pair_cards` does.
FleetComparison compare_fleets(const RunList& before, const RunList& after, std::vector<Absentee> absent,
                               const Terms& terms);

struct CardVerdict {
  enum class State : std::uint8_t { compared, missing, newcomer };

  State state = State::compared;
  const RunSummary* run = nullptr;         ///< Its latest.
  const Comparison* comparison = nullptr;  ///< Null unless it was compared.
  int exit_status = 1;
  std::string line;
  bool tolerable =
      false;  ///< It has no verdict, but nothing is wrong with it, so a few such do not cost its model one.
};

/// Every card of the model.
std::vector<CardVerdict> cards_of(const ModelVerdict& model);

}  // namespace gpuqual
