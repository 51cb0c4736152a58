#pragma once

#include "gpuqual/workload.hpp"

namespace gpuqual {

void add_built_in_families(Families& families);

}  // namespace gpuqual
