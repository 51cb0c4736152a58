#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/fleet/pairing.hpp"

namespace gpuqual {

/// What most cards of a cohort show, or all of them together.
struct SharedFinding {
  Finding finding;                      ///< As on the middle one of the cards that show it.
  const Comparison* witness = nullptr;  ///< That card.
  std::size_t cards = 0;                ///< 0 if it only shows in all of them together.
};

/// A card with findings that most of its cohort do not have.
struct OddCard {
  const Comparison* comparison = nullptr;
  std::vector<const Finding*> findings;  ///< Empty if it is the later run as a whole that failed.
};

/// Cards of one model that went through the same change of stack. It points into their runs and into itself, so it can
/// be moved and not copied.
struct Cohort {
  std::string change;
  std::vector<Comparison> cards;
  std::vector<SharedFinding> shared;  ///< Worst first.
  std::vector<OddCard> odd;
  std::vector<OddCard> excused;    ///< With the slow-downs that only the number of cards or their drift excuses.
  std::size_t restless_times = 0;  ///< Those that need this excuse on too many cards.
};

/// The change of stack that a card went through.
std::string change_of(const CardPair& pair);

/// `cards` and `cohorts` count those of the whole fleet, which share the risk of a false alarm.
Cohort compare_cohort(const std::vector<CardPair>& pairs, Terms terms, std::size_t cards, std::size_t cohorts);

}  // namespace gpuqual
