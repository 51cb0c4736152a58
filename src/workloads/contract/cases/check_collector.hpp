#pragma once

#include <string>
#include <string_view>

#include "gpuqual/verification.hpp"

namespace gpuqual::contract {

/// What a trial has found. Of many checks of one metric it keeps the worst, and of many diagnoses the first.
class CheckCollector {
 public:
  /// A promise, of which `breaches` must be 0. `clause` is the diagnosis if it is not.
  void expect_none(const std::string& metric, double breaches, const std::string& clause);
  void add(const Check& check, const std::string& clause);
  /// The judgement of an output. Its metrics get a prefix, which tells them from those of the ordinary execution.
  void add_output(const Verification& judged, std::string_view when);
  /// Behaviour that nothing promises.
  void observe(std::string_view name, std::string value);

  /// Throws Error if the trial has neither judged nor observed anything.
  void write_to(Verification& verification) const;
  [[nodiscard]] bool has_miss() const;

 private:
  Verification found_;
  std::string diagnosis_;
};

}  // namespace gpuqual::contract
