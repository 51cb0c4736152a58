#pragma once

#include <optional>
#include <vector>

#include "suite/selection.hpp"
#include "suite/shard.hpp"

namespace gpuqual {

/// Removes the cases of other shards, and returns the original positions of the rest. Shards differ in size by at most
/// one case and take about equally long. The split depends only on the selection. Throws UsageError if a shard would be
/// empty.
std::optional<Share> keep_shard(std::vector<SelectedCase>& cases, const std::optional<Shard>& shard, bool check_only);

}  // namespace gpuqual
