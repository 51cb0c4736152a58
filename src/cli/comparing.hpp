#pragma once

#include <filesystem>

#include "analysis/compare/comparison.hpp"
#include "report/comparison_report.hpp"

// What the verbs that compare have in common.
namespace gpuqual {

/// Reads the thresholds and the files of accepted changes. Throws UsageError for a mistake in them.
CompareOptions compare_options(const RunSettings& settings);

/// Gives the exit status of a comparison whose `text` was to be printed: a pass that nobody can read is no verdict.
int print_verdict(const std::string& text, int exit_status);

/// Whether it is the directory of an `ab`.
bool holds_both_sides(const std::filesystem::path& directory);

/// Without what a comparison does not need. Throws UsageError, which for the directory of an `ab` names its runs.
Run read_for_comparison(const std::filesystem::path& directory_or_record);

/// `gpuqual run --against BASELINE`, with what shaped the later run and the flags of `judging`.
RepeatCommand run_against(const std::filesystem::path& baseline, const RunSettings& earlier, const RunSettings& later,
                          const RunSettings& judging);

}  // namespace gpuqual
