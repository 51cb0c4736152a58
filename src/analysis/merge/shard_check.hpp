#pragma once

#include <string>
#include <vector>

#include "core/run.hpp"

namespace gpuqual {

struct ShardRun {
  std::string name;  ///< Its folder.
  Run run;
};

/// A reason why shards do not make a whole run.
struct Objection {
  int exit_status = 1;  ///< No verdict if waiting or resuming can mend it.
  std::string sentence;
};

/// Empty if each shard of one selection is there once, has finished, and is from the stack and the flags of the others.
/// Where they differ, the majority is taken to be right. With `new_baseline`, theirs do not matter.
std::vector<Objection> objections_to(const std::vector<ShardRun>& shards, bool new_baseline);

}  // namespace gpuqual
