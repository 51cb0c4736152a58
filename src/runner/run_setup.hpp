#pragma once

#include "results/run.hpp"
#include "runner/launcher.hpp"

// Prepares the record entry that starts or resumes a run. Nothing is written here, so bad usage leaves no files behind.
namespace gpuqual {

/// Returns 16 random hexadecimal digits.
std::string random_id();
/// Returns the current time in UTC, as in "2031-04-05T06:07:08Z".
std::string timestamp();

/// Builds the header of a new run: the cases of its shard, the cases that measure the GPU's peak rates, and the known
/// issues. Throws UsageError if `--memory` exceeds what the GPU has.
RunHeader plan_new_run(std::vector<SelectedCase> cases, const Machine& machine, const RunSettings& settings,
                       const Launcher& launcher);

/// Throws UsageError unless the settings, any selection, the GPU model and the software versions match those of `run`.
Resumed plan_resumption(const Run& run, const Selection& selection, const RunSettings& settings,
                        const Launcher& launcher);

}  // namespace gpuqual
