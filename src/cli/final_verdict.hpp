#pragma once

#include <filesystem>
#include <optional>

#include "cli/baseline.hpp"
#include "cli/command_line.hpp"
#include "runner/supervisor.hpp"

// The last steps of the subcommands that run cases: writing the reports and printing the verdict.
namespace gpuqual {

/// Returns the run's result, including any failure that could not be written to its record.
RunResult final_result(const Record& record, const std::optional<EarlyEnd>& early_end);

/// Calls `write`. If it throws, prints a warning and returns false.
bool try_writing(const std::function<void()>& write, Console& console);

/// Two finished runs, and the options for comparing them.
struct FinishedPair {
  RunResult before;
  RunResult after;
  CompareOptions options;
  RepeatCommand repeat;
  bool reported = false;  ///< True if the reports of the runs themselves were written.
};

struct PrintedVerdict {
  Verdict verdict;
  std::string line;
};

/// Compares the runs, writes the comparison to `directory`, and prints it. The terminal format ends with the verdict.
PrintedVerdict finish_comparison(FinishedPair ended, const Presentation& presentation,
                                 const std::filesystem::path& directory, Console& console);

/// Writes a run's reports to its directory and prints its verdict, which is a comparison if there is a baseline.
PrintedVerdict finish_run(RunResult run, const std::filesystem::path& directory, std::optional<Baseline> baseline,
                          const RunSettings& settings, const CompareOptions& options, const Presentation& presentation,
                          Console& console);

}  // namespace gpuqual
