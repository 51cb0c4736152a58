#pragma once

#include <vector>

#include "analysis/run_result.hpp"

namespace gpuqual {

/// Sorts runs by GPU model, driver, library versions and start time. Runs with the same versions stay together.
///
/// Two sets of versions are ordered by the libraries that both tested. A toolkit may hold only cuBLAS, for example, and
/// the system's cuFFT that is loaded beside it says nothing about the toolkit's age.
std::vector<RunResult> oldest_first(std::vector<RunResult> runs);

}  // namespace gpuqual
