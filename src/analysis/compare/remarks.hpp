#pragma once

#include "analysis/compare/comparison.hpp"
#include "analysis/compare/controls.hpp"

namespace gpuqual {

/// What a comparison could and could not see, a sentence each.
std::vector<std::string> remarks_on(const Comparison& comparison, const Controls& controls, const Terms& terms);

}  // namespace gpuqual
