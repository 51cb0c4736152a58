#pragma once

#include <filesystem>

#include "analysis/compare/comparison.hpp"
#include "report/comparison_report.hpp"

// Helpers for the subcommands that compare runs.
namespace gpuqual {

/// Reads the thresholds and the files of accepted changes. Throws UsageError for a mistake in them.
CompareOptions compare_options(const RunSettings& settings);

/// Prints `text` and returns `exit_status`. If printing fails, a pass becomes "no verdict", since nobody saw it.
int print_verdict(const std::string& text, int exit_status);

/// True if `directory` is the output of `gpuqual ab`.
bool holds_both_sides(const std::filesystem::path& directory);

/// Reads only the parts of a run that a comparison needs. Throws UsageError if the path is not a single run.
Run read_for_comparison(const std::filesystem::path& directory_or_record);

/// Builds `gpuqual run --against BASELINE`, with the later run's flags and the thresholds and acceptances of `judging`.
RepeatCommand run_against(const std::filesystem::path& baseline, const RunSettings& earlier, const RunSettings& later,
                          const RunSettings& judging);

}  // namespace gpuqual
