#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <utility>

#include "analysis/summary.hpp"

namespace gpuqual {

/// A measure of a case.
using TimeKey = std::pair<std::string_view, Measure>;

/// The comparisons that one is made beside, as that of a card is in a fleet.
struct Company {
  std::size_t comparisons = 1;  ///< They share the risk of a false alarm.
  /// How far a sound card's time may move between two runs, as the logarithm of a ratio. It is 0 where none is given.
  std::map<TimeKey, double> drift;
};

}  // namespace gpuqual
