#pragma once

#include <string>
#include <vector>

#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

struct ShardRun {
  std::string name;  ///< The shard's directory.
  Run run;
};

/// Passes if every shard of one selection is present once, has finished, and has the same software and flags as the
/// majority. With `new_baseline`, the shards may differ in `--against`.
///
/// In a reason about one shard, `subject` is its directory, `count` its number and `total` the number of shards.
Verdict judge_shards(const std::vector<ShardRun>& shards, bool new_baseline);

/// The lines of a merged record, except for the final `Finished` entry.
struct Joined {
  RunHeader header;
  std::vector<Entry> entries;
};

/// Merges shards that `judge_shards` has passed into one run, with the cases in their original order. Failures of a
/// shard as a whole are not included in the entries.
Joined join(const std::vector<ShardRun>& shards);

}  // namespace gpuqual
