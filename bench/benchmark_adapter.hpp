#pragma once

#include <string>
#include <vector>

#include "worker/options.hpp"

namespace gpuqual {

/// Runs each selected, timed case as a Google Benchmark named by its id. Returns the exit status.
int run_as_benchmarks(const WorkerOptions& options, const std::vector<std::string>& arguments);

}  // namespace gpuqual
