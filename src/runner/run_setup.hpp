#pragma once

#include "results/run.hpp"
#include "runner/launcher.hpp"

// The entry with which a run starts, or starts again. Nothing is written here, so bad usage leaves no trace.
namespace gpuqual {

/// 16 hexadecimal digits.
std::string random_id();

/// Keeps the cases of the run's shard, and adds the ceilings and the known issues. Throws UsageError for a cap on
/// memory that the GPU is too small for.
RunHeader plan_new_run(std::vector<SelectedCase> cases, const Machine& machine, const RunSettings& settings,
                       const Launcher& launcher);

/// Throws UsageError unless the settings, the selection if there is one, and this machine's stack are those of `run`.
Resumed plan_resumption(const Run& run, const Selection& selection, const RunSettings& settings,
                        const Launcher& launcher);

/// Throws UsageError unless a new run on `machine` has the plugins with which `--device all` began.
void require_plugins_of_other_gpus(const std::vector<PluginFile>& theirs, const Machine& machine);

}  // namespace gpuqual
