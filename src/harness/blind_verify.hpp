#pragma once

#include <optional>
#include <string>

#include "harness/live_case.hpp"

namespace gpuqual {

/// Catches a plugin whose `verify` overlooks the elements that its kernel missed, as one does that takes the largest
/// error with `std::max`, which drops a NaN. Poison in an output proves nothing alone, since it may be padding or the
/// integer -1. So where there is some, `verify` is shown an execution without a launch, which it must not pass.
class BlindVerify {
 public:
  /// Call it between each launch and its `verify`.
  void look_at_outputs(const LiveCase& live, int execution);
  /// A missed check if `verify` is blind, and otherwise no check. Overwrites the buffers.
  [[nodiscard]] Verification judge(LiveCase& live, int last_execution) const;

 private:
  std::optional<std::string> unwritten_;  // where poison was first seen
  int execution_ = 0;                     // and when
};

}  // namespace gpuqual
