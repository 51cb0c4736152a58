#pragma once

#include <cmath>

#include "gpuqual/random.hpp"
#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The maximum of a correlation plane. `row` and `column` refer to the centred plane, in which zero shift lies at
/// (rows/2, columns/2).
template <class Real>
struct Peak {
  int row = 0;
  int column = 0;
  Real height = 0;
  /// The peak's height minus each neighbour's. Storing differences preserves accuracy when the plane has a large mean.
  Real above = 0;
  Real below = 0;
  Real left = 0;
  Real right = 0;
};

GPUQUAL_HOST_DEVICE inline Vector no_vector(Status status) { return {NAN, NAN, NAN, status}; }

GPUQUAL_HOST_DEVICE constexpr bool on_border(int row, int column, Size window) {
  return row == 0 || column == 0 || row == window.rows - 1 || column == window.columns - 1;
}

/// Converts a position in FFT order, where zero shift comes first, to a row-major index into the centred plane.
GPUQUAL_HOST_DEVICE constexpr int centred_place(int row, int column, Size window) {
  return (row + window.rows / 2) % window.rows * window.columns + (column + window.columns / 2) % window.columns;
}

/// Reads the peak at index `place` of the centred plane. `value_at(row, column)` reads the plane in FFT order.
template <class Real, class Plane>
GPUQUAL_HOST_DEVICE Peak<Real> peak_at(int place, Size window, const Plane& value_at) {
  const int row = place / window.columns;
  const int column = place % window.columns;
  const auto near = [&](int down, int across) {
    return value_at((row + down + (window.rows + 1) / 2) % window.rows,
                    (column + across + (window.columns + 1) / 2) % window.columns);
  };
  const Real top = near(0, 0);
  return {row, column, top, top - near(-1, 0), top - near(1, 0), top - near(0, -1), top - near(0, 1)};
}

/// Locates the peak to a fraction of a pixel with a three-point Gaussian fit along each axis. It fits parabolas instead
/// if any of the five values is not positive.
template <class Real>
GPUQUAL_HOST_DEVICE Vector fit(const Peak<Real>& peak, Size window) {
  using std::fmax, std::isfinite, std::log1p;
  if (!isfinite(peak.height)) return no_vector(Status::not_finite);
  if (on_border(peak.row, peak.column, window)) return no_vector(Status::on_border);
  // OpenPIV adds this constant to the plane, whatever the plane's scale.
  const Real raised = peak.height + static_cast<Real>(1e-7);
  const bool gaussian = fmax(fmax(peak.above, peak.below), fmax(peak.left, peak.right)) < raised;
  const auto offset = [&](Real before, Real after) {
    if (gaussian) {
      before = -log1p(-before / raised);
      after = -log1p(-after / raised);
    }
    return static_cast<double>(before + after == 0 ? 0 : (before - after) / (before + after) / 2);
  };
  const int centre_row = window.rows / 2;
  const int centre_column = window.columns / 2;
  const Vector vector{.dx = peak.column - centre_column + offset(peak.left, peak.right),
                      .dy = peak.row - centre_row + offset(peak.above, peak.below),
                      .height = static_cast<double>(peak.height),
                      .status = Status::found};
  return isfinite(vector.dx + vector.dy) ? vector : no_vector(Status::not_finite);
}

}  // namespace gpuqual::windows
