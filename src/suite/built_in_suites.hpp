#pragma once

#include "suite/selection.hpp"

namespace gpuqual {

/// The text of each file in fixtures/suites, which is compiled into the program.
const SuiteTexts& built_in_suites();

}  // namespace gpuqual
