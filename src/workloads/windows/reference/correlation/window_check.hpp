#pragma once

#include "workloads/windows/reference/correlation/plane.hpp"

namespace gpuqual::windows {

/// The result of comparing one window's vector with the reference.
struct WindowCheck {
  Vector reference{};
  double displacement_error_px = 0;
  double height_error = 0;  ///< The error of the peak's height, in units of `Plane::error`.
  bool wrong_status = false;
  /// True if another value of the plane is within rounding error of the maximum.
  bool tied = false;
  /// True if rounding could change the vector greatly, through a distant peak, the other kind of fit or a flat peak.
  bool doubtful = false;
};

/// Accepts any vector that a plane within `plane.error` of this one would give. If rounding can move a fit by at most
/// `tolerance_px`, the error is measured from the reference's value. Otherwise it is measured from the fit's range.
WindowCheck check_window(const Plane& plane, const Vector& vector, double tolerance_px);

}  // namespace gpuqual::windows
