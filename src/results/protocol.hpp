#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpuqual/description.hpp"
#include "gpuqual/fit_options.hpp"
#include "results/machine.hpp"
#include "results/results.hpp"

namespace gpuqual {

/// A GPU, or a MIG instance, that a job may use.
struct VisibleGpu {
  std::string selector;  ///< What CUDA_VISIBLE_DEVICES must be for a process to see it alone.
  std::string name;
  std::string problem;  ///< Why it has no selector.
};

/// A worker's answer to one line of its input, as one line of JSON. Which part is filled depends on its mode:
///
///     gpuqual-check --describe    ID           -> description and fit_options, or refusal
///     gpuqual-check --machine                  -> machine
///     gpuqual-check --cards                    -> GPUs
///     gpuqual-check --worker      ID           -> check, libraries
///     gpuqual-check --rehearse                 -> machine, room_bytes; and then for each line
///                                 ID           -> rehearsal, libraries
///     gpuqual-bench --worker      ID DIGEST    -> timing, libraries
struct Reply {
  std::optional<Description> description;
  std::optional<FitOptions> fit_options;
  std::string refusal;
  std::optional<Machine> machine;
  std::vector<VisibleGpu> gpus;
  std::optional<CheckResult> check;
  std::optional<std::uint64_t> room_bytes;  ///< What the GPU has free for a case.
  std::optional<ProbeResult> probe_result;
  std::optional<TimingResult> timing;
  std::vector<Library> libraries;
  std::string revision;  ///< Of the worker's build.
};

}  // namespace gpuqual
