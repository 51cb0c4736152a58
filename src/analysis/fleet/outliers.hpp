#pragma once

#include <vector>

#include "analysis/fleet/fleet.hpp"

namespace gpuqual {

/// Gives each card its ratio, and an oddity for each case in which it is slower than the others. The cards have the
/// same cases in the same order.
void find_stragglers(std::vector<GpuStatus>& cards);

}  // namespace gpuqual
