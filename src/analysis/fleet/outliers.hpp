#pragma once

#include <vector>

#include "analysis/fleet/fleet.hpp"

namespace gpuqual {

/// Gives each GPU its ratio, and an oddity for each case in which it is slower than the others. The GPUs have the
/// same cases in the same order.
void find_outliers(std::vector<GpuStatus>& gpus);

}  // namespace gpuqual
