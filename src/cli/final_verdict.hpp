#pragma once

#include <filesystem>
#include <optional>

#include "cli/baseline.hpp"
#include "cli/subcommands.hpp"
#include "runner/supervisor.hpp"

// The last steps of the verbs that run cases.
namespace gpuqual {

/// The run as it really ended: with a failure for which its record had no room.
RunResult final_result(const Record& record, const std::optional<EarlyEnd>& early_end);

/// Calls `write`. If that fails, says so and returns false.
bool try_writing(const std::function<void()>& write, Console& console);

/// Two runs that have ended, and how to judge them.
struct EndedRuns {
  RunResult before;
  RunResult after;
  CompareOptions options;
  RepeatCommand repeat;
  bool reported = false;  ///< Their own reports were written.
};

struct PrintedVerdict {
  Verdict verdict;
  std::string line;
};

/// Leaves their comparison in `directory` and prints it. On a terminal it ends with the verdict.
PrintedVerdict conclude(EndedRuns ended, const Presentation& presentation, const std::filesystem::path& directory,
                        Console& console);

/// Writes the reports of a run into its directory, and prints its verdict: against the baseline, if it has one.
PrintedVerdict end_run(RunResult run, const std::filesystem::path& directory, std::optional<Baseline> baseline,
                       const RunSettings& settings, const CompareOptions& options, const Presentation& presentation,
                       Console& console);

}  // namespace gpuqual
