#pragma once

#include <vector>

#include "analysis/compare/time_change.hpp"

namespace gpuqual {

/// The control cases, which time the GPU's memory and arithmetic without any library. They distinguish a GPU that is
/// slower at everything from code that became slower.
class Controls {
 public:
  Controls() = default;
  explicit Controls(const std::vector<TimeChange>& times);

  /// Relates a slower execution to the change in the GPU's own speed. Returns `none` if the controls cannot tell.
  [[nodiscard]] FindingContext explanation(const TimeChange& change) const;

  [[nodiscard]] const std::vector<TimeChange>& times() const { return controls_; }
  [[nodiscard]] bool any_slower() const { return slowest_ratio_ > 0; }
  [[nodiscard]] bool all_settled() const { return all_settled_; }

 private:
  std::vector<TimeChange> controls_;
  double slowest_ratio_ = 0;  // the largest slowdown of a control case, or 0 if none is slower
  bool all_settled_ = true;
};

}  // namespace gpuqual
