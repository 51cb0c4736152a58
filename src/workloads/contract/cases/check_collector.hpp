#pragma once

#include <string>
#include <string_view>

#include "gpuqual/verification.hpp"

namespace gpuqual::contract {

/// Collects the results of a contract test. It keeps the worst check of each metric, and the first diagnosis.
class CheckCollector {
 public:
  /// Adds a check that passes only if `violations` is 0. `explanation` becomes the diagnosis if it fails.
  void expect_none(const std::string& metric, double violations, const std::string& explanation);
  void add(const Check& check, const std::string& explanation);
  /// Adds the checks of an output. The prefix "trial_" distinguishes them from those of the ordinary execution.
  void add_output(const Verification& verified, std::string_view when);
  /// Records undocumented behaviour. It cannot fail the case, but a comparison reports when it changes.
  void observe(std::string_view name, std::string value);

  /// Throws Error if the test made no check and no observation.
  void write_to(Verification& verification) const;
  [[nodiscard]] bool has_failure() const;

 private:
  Verification found_;
  std::string diagnosis_;
};

}  // namespace gpuqual::contract
