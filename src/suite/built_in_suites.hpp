#pragma once

#include "suite/selection.hpp"

namespace gpuqual {

/// The files of fixtures/suites, compiled in.
const SuiteTexts& built_in_suites();

}  // namespace gpuqual
