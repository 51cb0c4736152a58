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
  std::string number;  ///< Runs are numbered from 1.
  std::string gpu;     ///< Such as "H100 80GB HBM3".
  std::string label;   ///< From `--label`. May be empty.
  std::string
      release;  ///< Such as "CUDA 13.0". It has the libraries' versions too, if another run differs only in those.
  std::string stack;     ///< Such as "CUDA 13.0 on driver 580.178.04".
  std::string versions;  ///< Such as "CUDA 13.0, driver 580.178.04", after the label if there is one.
  std::string change;    ///< The label, the versions or else the date: what tells it from other runs on its GPU model.
  std::string heading;   ///< The GPU's name, preceded by the run's number if there are several runs.

  [[nodiscard]] std::string gpu_and_versions() const { return versions.empty() ? gpu : gpu + ", " + versions; }
  [[nodiscard]] std::string full() const { return versions.empty() ? heading : heading + ", " + versions; }
};

std::vector<RunName> names_of(const RunSet& run_set);

/// Returns the date on which the run started, such as "2031-04-05".
std::string day_of(const RunResult& run);
/// Formats run indices as "run 2", "run 2 (its label)" or "runs 1, 3-5".
std::string runs_named(const std::vector<RunName>& names, const std::set<std::size_t>& runs);
/// Formats run indices as "1, 3-5", or as "all" if there are `all` of them.
std::string run_numbers(const std::set<std::size_t>& runs, std::size_t all);

/// Makes the first letter upper case.
std::string capitalised(std::string text);

/// Generates unique names that are safe in a path and in a URL.
class FileNames {
 public:
  std::string take(std::string_view wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace gpuqual
