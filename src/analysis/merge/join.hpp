#pragma once

#include <string>
#include <vector>

#include "analysis/merge/shard_check.hpp"

namespace gpuqual {

/// The lines of a record, without the last.
struct Joined {
  RunHeader header;
  std::vector<Entry> entries;
};

/// One run with the cases in the order of their selection. `judge_shards` must have passed them. The failures of a
/// shard as a whole are not among the entries.
Joined join(const std::vector<ShardRun>& shards);

}  // namespace gpuqual
