#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

enum class Cost : std::uint8_t { time, memory };

std::string_view name_of(Cost cost);

/// A size that costs far more per element than a neighbour, in one run or several. It points into its survey.
struct Cliff {
  struct Height {
    std::size_t run = 0;
    double factor = 0;  ///< Of the cost per element, against the good size.
  };

  Cost cost = Cost::time;
  const CaseAcrossRuns* poor = nullptr;
  const CaseAcrossRuns* good = nullptr;  ///< The nearest that is about as cheap as any neighbour.
  std::vector<Height> heights;           ///< In the order of the runs.
  Height highest;
};

/// A good size costs per element at most this many times as much as the cheapest neighbour.
inline constexpr double good_factor = 1.2;
/// A cliff costs per element at least this many times as much as the good size.
inline constexpr double cliff_factor = 1.4;

/// The highest first.
std::vector<Cliff> cliffs_of(const RunSet& run_set);

}  // namespace gpuqual
