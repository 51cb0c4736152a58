#pragma once

#include <filesystem>

#include "analysis/compare/comparison.hpp"
#include "report/comparison_report.hpp"

// What the verbs that compare have in common.
namespace gpuqual {

/// Reads the thresholds and the files of accepted changes. Throws UsageError for a mistake in them.
Terms terms_of(const RunSettings& settings);

/// Only the summary stays in memory.
RunSummary read_summary(const std::filesystem::path& folder_or_record);

/// `gpuqual run --against BASELINE`, with what shaped the later run and the flags of `judging`.
RepeatCommand run_against(const std::filesystem::path& baseline, const RunSettings& later, const RunSettings& judging);

}  // namespace gpuqual
