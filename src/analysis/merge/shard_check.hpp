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

}  // namespace gpuqual
