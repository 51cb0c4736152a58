#pragma once

#include <string>
#include <vector>

#include "analysis/run_result.hpp"

// What tells the GPUs of a fleet apart, and what they have in common.
namespace gpuqual {

using RunList = std::vector<const RunResult*>;

/// A directory that was to hold a run, and holds none that can be read.
struct MissingRun {
  std::string directory;
};

/// The same for every run on one GPU.
std::string gpu_identity(const RunResult& run);

/// Its directory, and its host unless the directory names it.
std::string place_of(const RunResult& run);

/// The GPU's name, with its cap on memory; or, where there is no GPU, the processor.
std::string model_of(const RunResult& run);

/// It has only a part of the cases, or has them from several nodes, so it does not stand for a GPU.
bool is_sharded(const RunResult& run);

/// In the natural order of their directories.
RunList in_order(RunList runs);

}  // namespace gpuqual
