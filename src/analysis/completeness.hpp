#pragma once

#include <string>
#include <vector>

#include "core/run.hpp"

// What stands against a run as a whole, a clause each.
namespace gpuqual {

/// What fails the run besides its failed cases and errors.
std::vector<std::string> run_failures(const Run& run);

/// Why the run is incomplete, if it is.
std::vector<std::string> run_gaps(const Run& run);

}  // namespace gpuqual
