#pragma once

#include <cstdint>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The taper's weight for each row of a window, followed by its weight for each column. Without a taper it is empty.
std::vector<double> taper_table(const Problem& problem);

/// The problem's `usual_count`, with the default of 0 resolved.
inline std::uint64_t usual_count_of(const Problem& problem) {
  return problem.usual_count != 0 ? problem.usual_count : grid_of(problem).area();
}

}  // namespace gpuqual::windows
