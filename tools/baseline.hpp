#pragma once

#include <filesystem>
#include <optional>

#include "analysis/survey/surveyed_run.hpp"
#include "runner/console.hpp"

namespace gpuqual {

struct Baseline {
  std::filesystem::path path;
  SurveyedRun run;
};

/// What `--against` names, if it was given. Of a folder of runs it is the one for this card, with `own` left out.
/// Throws UsageError unless there is exactly one.
std::optional<Baseline> read_baseline(const RunSettings& settings, const GpuInfo& gpu,
                                      const std::optional<std::filesystem::path>& own, Privacy privacy,
                                      Console& console);

/// Whether the cases of a new run are those of its baseline.
inline bool takes_cases_of_baseline(const RunSettings& settings) {
  return !settings.against.empty() && !settings.narrowed.value_or(false);
}

}  // namespace gpuqual
