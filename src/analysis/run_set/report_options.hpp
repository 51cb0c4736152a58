#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/compare/acceptance.hpp"
#include "results/run.hpp"

namespace gpuqual {

/// What the user chose for a report of stored runs.
///
/// A run that was made with `--threshold` or `--accept` keeps them, so that the report agrees with the verdict that the
/// run printed. The report's own flag replaces the run's flag of the same name.
struct ReportOptions {
  std::string title;
  std::vector<std::string> selection;  ///< The patterns and suites to which the runs were restricted, if any.
  std::vector<std::string> thresholds;
  std::vector<std::string> accept_files;
  /// The entries of each file in `accept_files`, and of each file that a run names and that can still be read.
  std::map<std::string, std::vector<Acceptance>> entries_by_file;

  // These three return the criteria for the comparisons in which `later` is the later run.
  [[nodiscard]] const std::vector<std::string>& thresholds_for(const RunSettings& later) const {
    return thresholds.empty() ? later.thresholds : thresholds;
  }
  [[nodiscard]] const std::vector<std::string>& accept_files_for(const RunSettings& later) const {
    return accept_files.empty() ? later.accept_files : accept_files;
  }
  [[nodiscard]] std::vector<Acceptance> acceptances_for(const RunSettings& later) const {
    std::vector<Acceptance> entries;
    for (const auto& file : accept_files_for(later)) {
      if (const auto found = entries_by_file.find(file); found != entries_by_file.end())
        entries.insert(entries.end(), found->second.begin(), found->second.end());
    }
    return entries;
  }
};

}  // namespace gpuqual
