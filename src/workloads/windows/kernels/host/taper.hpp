#pragma once

#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The taper of each row of a window, followed by that of each column. Empty if the problem has none.
std::vector<double> taper_table(const Problem& problem);

}  // namespace gpuqual::windows
