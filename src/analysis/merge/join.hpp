#pragma once

#include <string>
#include <vector>

#include "analysis/merge/shard_check.hpp"

namespace gpuqual {

/// The lines of a merged record, except for the final `Finished` entry.
struct Joined {
  RunHeader header;
  std::vector<Entry> entries;
};

/// Merges shards that `judge_shards` has passed into one run, with the cases in their original order. Failures of a
/// shard as a whole are not included in the entries.
Joined join(const std::vector<ShardRun>& shards);

}  // namespace gpuqual
