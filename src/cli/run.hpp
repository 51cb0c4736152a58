#pragma once

#include <vector>

#include "cli/final_verdict.hpp"
#include "cli/subcommands.hpp"

// `gpuqual run`, on one GPU and on each.
namespace gpuqual {

/// What a new run takes in place of what its request says, so as to be like the runs of other GPUs.
struct RunModel {
  RunSettings settings;
  std::vector<SelectedCase> cases;  ///< Empty where a baseline supplies them.
  std::vector<PluginFile> plugins;
};

/// Starts or resumes the run that `request` names. `model` may be null.
PrintedVerdict run_on_one_gpu(const Request& request, const Presentation& presentation, const RunModel* model);

/// Finds the mistakes in a request that can be found without a GPU.
int dry_run(const Request& request, const Presentation& presentation);

/// Throws UsageError for flags that need a baseline, if there is none.
void require_baseline_for_flags(const RunSettings& settings, const Presentation& presentation);

}  // namespace gpuqual
