#pragma once

#include "analysis/compare/comparison.hpp"

namespace gpuqual {

/// Besides the ceilings, which join every timed run.
bool have_cases_in_common(const Sides& sides);

/// Sets the exit status and the line of the verdict from all the rest. `unfinished` names other work that is missing.
void rule_on(Comparison& comparison, std::string_view unfinished = {});

}  // namespace gpuqual
