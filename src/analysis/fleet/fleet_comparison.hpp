#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/fleet/upgrade_group.hpp"

// Compares two fleets GPU by GPU. All these types point into the fleets' runs.
namespace gpuqual {

struct ModelVerdict {
  std::string model;
  std::vector<UpgradeGroup> groups;  ///< Sorted largest first.
  RunList missing;                   ///< The earlier runs of the GPUs that have no later run.
  RunList new_gpus;                  ///< The later runs of the GPUs that have no earlier run.
  Verdict verdict;
};

struct FleetComparison {
  std::vector<ModelVerdict> models;
  std::vector<MissingRun> absent;  ///< Runs that the later fleet lacks, and whose GPU model is unknown.
  Verdict verdict;
};

/// `absent` lists the runs that the later fleet lacks. Throws UsageError as `pair_gpus` does.
FleetComparison compare_fleets(const RunList& before, const RunList& after, std::vector<MissingRun> absent,
                               const CompareOptions& options);

struct GpuVerdict {
  enum class State : std::uint8_t { compared, missing, new_gpu };

  State state = State::compared;
  const RunResult* run = nullptr;          ///< The GPU's latest run.
  const Comparison* comparison = nullptr;  ///< Null unless `state` is `compared`.
  Verdict verdict;
  /// True if the GPU has no verdict only because it is new or noisy. Its model may still pass with a few such GPUs.
  bool tolerable = false;
};

/// Returns the verdict of every GPU of the model, whether compared, missing or new.
std::vector<GpuVerdict> gpus_of(const ModelVerdict& model);

}  // namespace gpuqual
