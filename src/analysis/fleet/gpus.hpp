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
std::string location_of(const RunResult& run);

/// Returns the GPU's name with any `--memory` cap, or the CPU's name if the run had no GPU.
std::string model_of(const RunResult& run);

/// True for a shard or a merged run. Neither represents one GPU, since it is partial or comes from several nodes.
bool is_sharded(const RunResult& run);

/// Sorts runs by directory, in natural order (node2 before node10).
RunList in_order(RunList runs);

/// The runs of one GPU in two fleets. One pointer is null if only one fleet has the GPU.
struct GpuPair {
  const RunResult* before = nullptr;
  const RunResult* after = nullptr;

  /// Uses the earlier run's model if the later run could not see the GPU.
  [[nodiscard]] std::string model() const;
};

/// Matches GPUs by UUID, then by directory, then by host and device, but never across models. Throws UsageError if a
/// fleet contains a shard, or two runs of one GPU.
std::vector<GpuPair> pair_gpus(const RunList& before, const RunList& after);

}  // namespace gpuqual
