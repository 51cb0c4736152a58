#pragma once

#include <optional>
#include <vector>

#include "suite/selection.hpp"
#include "suite/shard.hpp"

namespace gpuqual {

/// Leaves only the cases of that shard, in their order, and says where they stood. Shards differ by at most one case,
/// and take about as long as each other. Which case goes where depends on the selection alone. Throws UsageError if a
/// shard would be empty.
std::optional<Share> keep_shard(std::vector<SelectedCase>& cases, const std::optional<Shard>& shard, bool check_only);

}  // namespace gpuqual
