#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/fleet/fleet.hpp"
#include "analysis/redactor.hpp"
#include "analysis/run_result.hpp"

// Any number of runs side by side.
namespace gpuqual {

/// A case in one run.
struct CaseInRun {
  const CaseResult* result = nullptr;  ///< Null if the run does not have the case.
  bool of_peer = false;                ///< Another GPU speaks for its stack, so it is no part of the history.

  [[nodiscard]] bool timed() const { return result != nullptr && result->time_ms; }
  [[nodiscard]] bool passed() const { return result != nullptr && result->outcome == Outcome::passed; }
};

/// What a comparison finds between a case and the same case in an earlier run on that GPU.
struct Step {
  std::size_t from = 0;
  std::size_t to = 0;
  FindingKind kind = FindingKind::wrong;
  std::optional<double> ratio;
};

struct CaseAcrossRuns {
  std::string_view id;
  std::string_view family;
  bool on_gpu = false;
  const CaseResult* detail = nullptr;  ///< From the first run that has it.
  std::vector<CaseInRun> in_runs;      ///< One for each run.
  std::vector<Step> steps;
};

struct Family {
  std::string_view name;
  std::span<const CaseAcrossRuns> cases;
};

struct Upgrade {
  std::size_t before = 0;
  std::size_t after = 0;
  Comparison comparison;  ///< Not redacted.
};

/// Its parts point into its runs, so it can be moved and not copied.
struct RunSet {
  Privacy privacy = Privacy::hide;
  std::vector<std::unique_ptr<const RunResult>> runs;
  std::vector<CaseAcrossRuns> cases;  ///< By family, and then in the natural order of their ids.
  std::vector<Family> families;
  std::vector<Upgrade> upgrades;
  std::optional<Fleet> fleet;
  std::vector<std::unique_ptr<const RunResult>> unlisted;  ///< The fleet's GPUs that are too many for `runs`.
};

/// Hides what `privacy` says in the cases' texts. It leaves the machines and settings, which writers must redact.
///
/// Puts the runs in the order of their GPUs, drivers, libraries and starts, whatever order they came in. Each is
/// compared with the latest before it, on the same model of GPU, that have its cases. Of peers in a fleet only the
/// typical one is, so that a bad GPU is not taken for a bad upgrade.
RunSet run_set_of(std::vector<RunResult> runs, Privacy privacy, std::vector<MissingRun> absent = {});

/// Two runs in the order given, whatever their GPUs, compared on `options`.
RunSet run_set_of(RunResult before, RunResult after, const CompareOptions& options, Privacy privacy);

}  // namespace gpuqual
