#pragma once

#include <vector>

#include "analysis/fleet/gpus.hpp"
#include "results/run_finder.hpp"

namespace gpuqual {

struct LoadedRuns {
  std::vector<RunResult> runs;
  std::vector<MissingRun> missing;  ///< The runs that a manifest expects, but that are absent or unreadable.
};

/// Reads runs in parallel, and names each by its path below `root`. Throws UsageError for an unreadable run that no
/// manifest expects.
LoadedRuns load_runs(const FoundRuns& found, const std::filesystem::path& root);

/// Returns the deepest directory that contains all the runs.
std::filesystem::path common_directory(const FoundRuns& found);

}  // namespace gpuqual
