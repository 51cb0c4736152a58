#pragma once

#include <vector>

#include "analysis/compare/time_change.hpp"

namespace gpuqual {

/// The cases that time the GPU's memory and arithmetic without any library. They tell a GPU that is slower at
/// everything from code that got slower.
class Controls {
 public:
  Controls() = default;
  explicit Controls(const std::vector<TimeChange>& times);

  /// For an execution that is slower, how it relates to the GPU's own speed; `none` if the controls cannot tell.
  [[nodiscard]] FindingContext explanation(const TimeChange& change) const;

  [[nodiscard]] const std::vector<TimeChange>& times() const { return controls_; }
  [[nodiscard]] bool any_slower() const { return slowest_ratio_ > 0; }
  [[nodiscard]] bool all_settled() const { return all_settled_; }

 private:
  std::vector<TimeChange> controls_;
  double slowest_ratio_ = 0;  // of those that are slower
  bool all_settled_ = true;
};

}  // namespace gpuqual
