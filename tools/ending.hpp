#pragma once

#include <filesystem>
#include <optional>

#include "report/comparison_report.hpp"
#include "runner/supervisor.hpp"

// The last steps of the verbs that run cases.
namespace gpuqual {

inline constexpr std::string_view unwritten_reports = "the reports could not be written";

/// The run as it really ended: with a failure for which its record had no room.
Run final_run(const Record& record, const std::optional<EarlyEnd>& early_end);

/// Calls `write`. If that fails, says so and returns false.
bool try_writing(const std::function<void()>& write, Console& console);

/// Leaves the comparison in `folder`, prints it, and gives the exit status. On a terminal it ends with the verdict.
/// `reported` is whether the reports of the runs were written.
int conclude(Comparison comparison, const RepeatCommand& repeat, Format format, const std::filesystem::path& folder,
             bool reported, Console& console);

}  // namespace gpuqual
