#pragma once

#include <cstddef>
#include <optional>

#include "workloads/windows/reference/correlation/plane.hpp"

namespace gpuqual::windows {

/// A displacement along one axis, in pixels, and the range over which the plane's rounding error can move it.
struct Estimate {
  double value = 0;
  double lowest = 0;
  double highest = 0;
};

struct Fit {
  Estimate dx;
  Estimate dy;
};

/// The whole-pixel shift that corresponds to an index of the plane.
struct Lag {
  int dx = 0;
  int dy = 0;
  bool on_border = false;
};

Lag lag_at(const Plane& plane, std::size_t index);

/// The three-point fits around a candidate peak that is not on the border. `primary` is Gaussian if all five values are
/// positive, and parabolic otherwise. `alternative` is the other kind, and is set if rounding could change that choice.
struct Fits {
  Fit primary;
  std::optional<Fit> alternative;
};

Fits fits_at(const Plane& plane, std::size_t index);

/// The index of the plane's first maximum.
std::size_t peak_of(const Plane& plane);

/// The reference's vector for a plane.
Vector vector_of(const Plane& plane);

}  // namespace gpuqual::windows
