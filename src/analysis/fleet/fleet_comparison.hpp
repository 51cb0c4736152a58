#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/fleet/upgrade_group.hpp"

// Two fleets, GPU by GPU. It points into their runs.
namespace gpuqual {

struct ModelVerdict {
  std::string model;
  std::vector<UpgradeGroup> groups;  ///< The largest first.
  RunList missing;                   ///< The earlier runs of the GPUs that never reported.
  RunList newcomers;                 ///< The later runs that have no earlier one.
  Verdict verdict;
};

struct FleetComparison {
  std::vector<ModelVerdict> models;
  std::vector<MissingRun> absent;  ///< Expected in the later fleet, and not known to be of any model.
  Verdict verdict;
};

/// `absent` are those of the later fleet. Throws UsageError as `pair_gpus` does.
FleetComparison compare_fleets(const RunList& before, const RunList& after, std::vector<MissingRun> absent,
                               const CompareOptions& options);

struct GpuVerdict {
  enum class State : std::uint8_t { compared, missing, newcomer };

  State state = State::compared;
  const RunResult* run = nullptr;          ///< Its latest.
  const Comparison* comparison = nullptr;  ///< Null unless it was compared.
  Verdict verdict;
  /// True if it has no verdict though nothing is wrong with it. A few such GPUs do not cost their model its verdict.
  bool tolerable = false;
};

/// Every GPU of the model.
std::vector<GpuVerdict> gpus_of(const ModelVerdict& model);

}  // namespace gpuqual
