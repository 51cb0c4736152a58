#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/fleet/gpus.hpp"
#include "results/run_finder.hpp"

namespace gpuqual {

/// Reads the runs on several threads, and calls `take` with the position of each and its result, whose directory is its
/// path below `root`. Returns those that a roster expects and that are missing or unreadable. Throws UsageError for any
/// other that is unreadable.
std::vector<MissingRun> load_runs(const FoundRuns& found, const std::filesystem::path& root,
                                  const std::function<void(std::size_t, RunResult)>& take);

/// The deepest directory that holds them all.
std::filesystem::path common_directory(const FoundRuns& found);

}  // namespace gpuqual
