#pragma once

#include <vector>

#include "analysis/fleet/gpus.hpp"

namespace gpuqual {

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
