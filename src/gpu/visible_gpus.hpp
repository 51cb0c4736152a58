#pragma once

#include <vector>

#include "results/protocol.hpp"

namespace gpuqual {

/// Those that CUDA_VISIBLE_DEVICES names or, if it is unset, all that the driver lets this job use. It does not ask
/// CUDA, which leaves out a GPU that is lost and all but one MIG instance.
std::vector<VisibleGpu> visible_gpus();

}  // namespace gpuqual
