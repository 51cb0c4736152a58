#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/run_set/run_set.hpp"

namespace gpuqual {

/// How a report speaks of a run. It never uses the name of the run's directory, which may be that of a host.
struct RunName {
  std::string number;    ///< From 1.
  std::string gpu;       ///< "H100 80GB HBM3"
  std::string versions;  ///< "driver 580.178.04, cuFFT 12.0.0.61": the libraries that tell the runs apart.
  std::string change;    ///< What tells it from the other runs on its GPU.
  std::string heading;   ///< The GPU, and before it the number unless it is the only run.

  [[nodiscard]] std::string stack() const { return versions.empty() ? gpu : gpu + ", " + versions; }
  [[nodiscard]] std::string full() const { return versions.empty() ? heading : heading + ", " + versions; }
};

std::vector<RunName> names_of(const RunSet& run_set);

/// "cuFFT" for "cufft"
std::string library_name(std::string_view library);
/// "2031-04-05"
std::string day_of(const RunResult& run);
/// Empty unless a case of the run could use that library.
std::string version_under_test(const RunResult& run, const char* library);
/// "Run 2", or such as "Runs 1, 3-5"
std::string runs_named(const std::set<std::size_t>& runs);
/// "all", or such as "1, 3-5"
std::string run_numbers(const std::set<std::size_t>& runs, std::size_t all);

/// Gives names that are safe in a path and in an address, and never the same one twice.
class FileNames {
 public:
  std::string take(std::string_view wanted);

 private:
  std::set<std::string> taken_;
};

}  // namespace gpuqual
