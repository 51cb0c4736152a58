#pragma once

#include <string>
#include <vector>

#include "analysis/run_result.hpp"

// Identifies the GPUs of a fleet, and matches them between two fleets.
namespace gpuqual {

using RunList = std::vector<const RunResult*>;

/// A directory that should hold a run, but has none that can be read.
struct MissingRun {
  std::string directory;
};

/// Returns a key that is equal for all runs on one physical GPU.
std::string gpu_identity(const RunResult& run);

/// Returns the run's directory, followed by its host unless the directory's name includes that.
std::string place_of(const RunResult& run);

/// Returns the GPU's name with any `--memory` cap, or the CPU's name if the run had no GPU.
std::string model_of(const RunResult& run);

/// True for a shard or a merged run. Neither represents one GPU, since it is partial or comes from several nodes.
bool is_sharded(const RunResult& run);

/// Sorts runs by directory, in natural order (node2 before node10).
RunList in_order(RunList runs);

}  // namespace gpuqual
