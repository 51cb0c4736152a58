#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/runner/sandbox.hpp"

namespace gpuqual::test {

struct ReportedFinding {
  std::string kind;
  std::string id;
  std::string detail;
};

/// A run with the stand-in, held against one with the real library.
struct Trial {
  Run before;
  Run after;
  int status = 0;                         ///< Of the command that compared them.
  std::vector<ReportedFinding> findings;  ///< Without times that are better or unsettled.
  std::string transcript;                 ///< For the message of an assertion.
};

/// Runs the real programs on the real GPU. Trials share a kernel cache, and those of the same cases a baseline.
/// A baseline that does not pass, or a comparison that is not JSON, throws Error.
class Trials {
 public:
  /// With `--check-only`, and then `gpuqual compare`. `options` are for the run with the fault.
  Trial check(const std::string& fault, const std::string& cases, const std::string& options = "");
  /// Through `gpuqual run --against`, with few rounds. The fault "slow" adds 20%.
  Trial time(const std::string& fault, const std::vector<std::string>& ids);

 private:
  /// The directory of a run with the real library.
  std::string baseline(const std::string& arguments);
  /// Into the directory "out".
  Ended run_injected(const std::string& variables, const std::string& arguments);
  [[nodiscard]] Trial trial_of(const std::string& before, int status, const std::string& json,
                               const std::string& transcript) const;

  Sandbox box_;
  std::map<std::string, std::string> baselines_;
};

}  // namespace gpuqual::test
