#pragma once

#include <cstdint>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The taper of each row of a window, followed by that of each column. Empty if the problem has none.
std::vector<double> taper_table(const Problem& problem);

inline std::uint64_t usual_count_of(const Problem& problem) {
  return problem.usual_count != 0 ? problem.usual_count : grid_of(problem).area();
}

}  // namespace gpuqual::windows
