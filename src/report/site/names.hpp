#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"
#include "report/summary/software.hpp"

namespace gpuqual {

/// The names of a run in a report. They never include the run's directory, which may be named after a host.
struct RunName {
  std::string number;    ///< Runs are numbered from 1.
  std::string gpu;       ///< Such as "H100 80GB HBM3".
  std::string versions;  ///< Such as "driver 580.178.04, cuFFT 12.0.0.61". Lists the libraries that differ.
  std::string change;    ///< The versions, or else the date, that distinguish it from other runs on its GPU model.
  std::string heading;   ///< The GPU's name, preceded by the run's number if there are several runs.

  [[nodiscard]] std::string gpu_and_versions() const { return versions.empty() ? gpu : gpu + ", " + versions; }
  [[nodiscard]] std::string full() const { return versions.empty() ? heading : heading + ", " + versions; }
};

std::vector<RunName> names_of(const RunSet& run_set);

/// Returns the date on which the run started, such as "2031-04-05".
std::string day_of(const RunResult& run);
/// Formats run indices as "Run 2" or "Runs 1, 3-5".
std::string runs_named(const std::set<std::size_t>& runs);
/// Formats run indices as "1, 3-5", or as "all" if there are `all` of them.
std::string run_numbers(const std::set<std::size_t>& runs, std::size_t all);

/// Generates unique names that are safe in a path and in a URL.
class FileNames {
 public:
  std::string take(std::string_view wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace gpuqual
