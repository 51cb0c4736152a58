#pragma once

#include <vector>

#include "cli/final_verdict.hpp"

// The two halves of `gpuqual run`: run.cpp runs on one GPU, and every_gpu.cpp calls it for `--device all`.
namespace gpuqual {

/// With `--device all`, a new run takes these values instead of its request's, so that all GPUs run the same thing.
struct RunTemplate {
  RunSettings settings;
  std::vector<SelectedCase> cases;  ///< Empty if the cases come from a baseline.
  std::vector<PluginFile> plugins;
};

/// Starts or resumes the run that `request` names. `common` is null except with `--device all`.
PrintedVerdict run_on_one_gpu(const Request& request, const Presentation& presentation, const RunTemplate* common);
int run_on_every_gpu(Request request, const Presentation& presentation);

/// If the request resumes a directory that holds a run for each GPU, returns it in the form `--resume -o DIR`.
std::optional<Request> resuming_every_gpu(Request request);

/// Throws UsageError if a flag that needs `--against` was given without it.
void require_baseline_for_flags(const RunSettings& settings, const Presentation& presentation);

}  // namespace gpuqual
