#pragma once

#include <string>
#include <vector>

#include "worker/options.hpp"

namespace gpuqual {

/// Runs the selected cases that are timed as Google Benchmark cases, named by id. Returns the exit status.
int run_as_benchmarks(const WorkerOptions& options, const std::vector<std::string>& arguments);

}  // namespace gpuqual
