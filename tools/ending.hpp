#pragma once

#include <filesystem>
#include <optional>

#include "runner/supervisor.hpp"
#include "tools/baseline.hpp"
#include "tools/verbs.hpp"

// The last steps of the verbs that run cases.
namespace gpuqual {

inline constexpr std::string_view unwritten_reports = "the reports could not be written";

/// The run as it really ended: with a failure for which its record had no room.
Run final_run(const Record& record, const std::optional<EarlyEnd>& early_end);

/// Calls `write`. If that fails, says so and returns false.
bool try_writing(const std::function<void()>& write, Console& console);

/// Two runs that have ended, and how to judge them.
struct Ending {
  SurveyedRun before;
  SurveyedRun after;
  Terms terms;
  RepeatCommand repeat;
  bool reported = false;  ///< Their own reports were written.
};

struct Conclusion {
  int exit_status = 1;
  std::string line;  ///< The verdict.
};

/// Leaves their comparison in `folder` and prints it. On a terminal it ends with the verdict.
Conclusion conclude(Ending ending, const Presentation& presentation, const std::filesystem::path& folder,
                    Console& console);

/// Writes the reports of a run into its folder, and prints its verdict: against the baseline, if it has one.
Conclusion end_run(const Run& run, const std::filesystem::path& folder, std::optional<Baseline> baseline,
                   const RunSettings& settings, const Terms& terms, const Presentation& presentation, Console& console);

}  // namespace gpuqual
