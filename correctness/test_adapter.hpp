#pragma once

#include "worker/options.hpp"

namespace gpuqual {

/// Runs the selected cases as GoogleTest cases, named FAMILY.ID. Returns the exit status.
int run_as_tests(const WorkerOptions& options, int argc, char** argv);

}  // namespace gpuqual
