#pragma once

#include <cstddef>
#include <optional>

#include "workloads/windows/reference/correlation/plane.hpp"

namespace gpuqual::windows {

/// A displacement along one axis, and the range of those of all planes within the error. In pixels.
struct Estimate {
  double value = 0;
  double lowest = 0;
  double highest = 0;
};

struct Fit {
  Estimate dx;
  Estimate dy;
};

/// The shift that a place in the plane stands for.
struct Lag {
  int dx = 0;
  int dy = 0;
  bool on_border = false;
};

Lag lag_at(const Plane& plane, std::size_t index);

/// The three-point fits at a place off the border, were it the peak. The first is the one that the plane calls for.
/// The other is there too if the plane's error leaves open whether all five values are positive.
struct Fits {
  Fit called_for;
  std::optional<Fit> other;
};

Fits fits_at(const Plane& plane, std::size_t index);

/// The place of the first maximum.
std::size_t peak_of(const Plane& plane);

/// The reference's own answer.
Vector vector_of(const Plane& plane);

}  // namespace gpuqual::windows
