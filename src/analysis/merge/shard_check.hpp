#pragma once

#include <string>
#include <vector>

#include "analysis/verdict.hpp"
#include "results/run.hpp"

namespace gpuqual {

struct ShardRun {
  std::string name;  ///< Its directory.
  Run run;
};

/// It passes if each shard of one selection is there once, has finished, and is from the software and the flags of the
/// others. Where they differ, the majority is taken to be right. With `new_baseline`, their baselines do not matter.
///
/// A reason about one shard has its directory as the subject, and its number and the number of shards as the counts.
Verdict judge_shards(const std::vector<ShardRun>& shards, bool new_baseline);

}  // namespace gpuqual
