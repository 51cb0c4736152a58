#pragma once

#include <vector>

#include "analysis/fleet/gpus.hpp"

namespace gpuqual {

/// One GPU in two fleets. One of the two may be null.
struct GpuPair {
  const RunResult* before = nullptr;
  const RunResult* after = nullptr;

  /// A GPU that the later run could not see still belongs to its model.
  [[nodiscard]] std::string model() const;
};

/// By UUID; failing that by directory, and then by host and device, but never across models. Throws UsageError if a
/// fleet has a shard, or one GPU twice.
std::vector<GpuPair> pair_gpus(const RunList& before, const RunList& after);

}  // namespace gpuqual
