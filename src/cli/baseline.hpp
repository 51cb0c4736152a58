#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "analysis/run_result.hpp"
#include "runner/console.hpp"

namespace gpuqual {

struct Baseline {
  std::filesystem::path path;
  RunResult run;
};

/// The run that `given` names. Of a directory of runs it is the one for this GPU, with `own` left out. Throws
/// UsageError unless there is exactly one.
std::filesystem::path choose_baseline(const std::filesystem::path& given, const GpuInfo& gpu,
                                      const std::optional<std::filesystem::path>& own);

/// One that could be chosen, for where the GPU is not known yet.
RunResult any_baseline(const std::filesystem::path& given);

/// Those that were asked for, with only their ids as descriptions.
std::vector<SelectedCase> cases_of(const RunResult& run);

/// The one that is chosen for `--against`, if that was given.
std::optional<Baseline> read_baseline(const RunSettings& settings, const GpuInfo& gpu,
                                      const std::optional<std::filesystem::path>& own, Console& console);

/// Whether the cases of a new run are those of its baseline.
inline bool takes_cases_of_baseline(const RunSettings& settings) {
  return !settings.against.empty() && !settings.narrowed.value_or(false);
}

}  // namespace gpuqual
