#pragma once

#include "workloads/windows/reference/correlation/plane.hpp"

namespace gpuqual::windows {

/// What the reference makes of one window and its vector.
struct Ruling {
  Vector reference{};
  double displacement_error_px = 0;
  double height_error = 0;  ///< In units of the plane's error.
  bool wrong_status = false;
  /// Another value is within rounding of the largest.
  bool tied = false;
  /// Rounding could give answers that are far apart: at a distant peak, by the other fit, or by an ill-conditioned one.
  bool doubtful = false;
};

/// Accepts what any plane within the error of this one would give. A fit that is certain to `limit_px` is held against
/// the reference's value; any other against its range.
Ruling rule_on(const Plane& plane, const Vector& vector, double limit_px);

}  // namespace gpuqual::windows
