#pragma once

#include <vector>

#include "analysis/fleet/fleet.hpp"

namespace gpuqual {

/// Sets each GPU's `time_ratio`, and adds an outlier for each case in which it is slower than the others. All the GPUs
/// must have the same cases in the same order.
void find_outliers(std::vector<GpuStatus>& gpus);

}  // namespace gpuqual
