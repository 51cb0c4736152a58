#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

enum class Cost : std::uint8_t { time, memory };

std::string_view name_of(Cost cost);

/// A size that costs far more per element than a neighbouring size, in one or more runs. It points into a `RunSet`.
struct Cliff {
  struct Height {
    std::size_t run = 0;
    double factor = 0;  ///< The cost per element, divided by that of the good size.
  };

  Cost cost = Cost::time;
  const CaseAcrossRuns* poor = nullptr;
  const CaseAcrossRuns* good = nullptr;  ///< The nearest size that is about as cheap as the cheapest neighbour.
  std::vector<Height> heights;           ///< One entry for each run that has the cliff, in run order.
  Height highest;
};

/// A good size costs per element at most this many times as much as the cheapest neighbour.
inline constexpr double good_factor = 1.2;
/// A cliff costs per element at least this many times as much as the good size.
inline constexpr double cliff_factor = 1.4;

/// Returns all cliffs, highest first.
std::vector<Cliff> cliffs_of(const RunSet& run_set);

}  // namespace gpuqual
