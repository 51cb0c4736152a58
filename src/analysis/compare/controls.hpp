#pragma once

#include <string>
#include <vector>

#include "analysis/compare/times.hpp"

namespace gpuqual {

/// The cases that time the card's memory and arithmetic without any library. They tell a card that is slower at
/// everything from code that got slower.
class Controls {
 public:
  explicit Controls(const std::vector<TimeChange>& times);

  /// For an execution that is slower, a fixed phrase on whose doing that is; empty if the controls cannot tell.
  [[nodiscard]] std::string_view explanation(const TimeChange& change) const;
  /// A sentence on how the card itself changed.
  [[nodiscard]] std::string sentence() const;

 private:
  std::vector<TimeChange> controls_;
  double slowest_ratio_ = 0;  // of those that are slower
  bool all_settled_ = true;
};

}  // namespace gpuqual
