#include "workloads/windows/reference/correlation/fits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuqual::windows {
namespace {

/// OpenPIV adds this to the plane before it fits.
constexpr double openpiv_offset = 1e-7;

/// Computes how far a neighbour lies below the peak, on the scale (linear or logarithmic) on which a parabola is
/// fitted. The result is never negative, because an implementation that chose this peak saw no higher neighbour.
using Drop = double (*)(double peak, double neighbour);

double parabolic_drop(double peak, double neighbour) { return std::max(0.0, peak - neighbour); }

double gaussian_drop(double peak, double neighbour) {
  if (neighbour <= 0) return std::numeric_limits<double>::infinity();
  return peak > neighbour ? std::log(peak / neighbour) : 0;
}

/// The offset of the parabola's vertex from the peak, from -1/2 to 1/2. It grows with `before` and shrinks with
/// `after`.
double vertex(double before, double after) {
  if (before == after) return 0;
  return 0.5 - 1 / (1 + before / after);
}

Estimate estimate(const Plane& plane, std::size_t index, std::size_t stride, int lag, Drop drop) {
  const double peak = plane.values[index] + openpiv_offset;
  const double before = plane.values[index - stride] + openpiv_offset;
  const double after = plane.values[index + stride] + openpiv_offset;
  const auto perturbed = [&](double by) {
    return lag + vertex(drop(peak + by, before - by), drop(peak - by, after + by));
  };
  return {.value = perturbed(0), .lowest = perturbed(-plane.error), .highest = perturbed(plane.error)};
}

}  // namespace

Lag lag_at(const Plane& plane, std::size_t index) {
  const auto [rows, columns] = plane.size;
  const auto row = static_cast<int>(index) / columns;
  const auto column = static_cast<int>(index) % columns;
  return {.dx = column - columns / 2,
          .dy = row - rows / 2,
          .on_border = std::min({row, column, rows - 1 - row, columns - 1 - column}) == 0};
}

Fits fits_at(const Plane& plane, std::size_t index) {
  const auto columns = static_cast<std::size_t>(plane.size.columns);
  const auto lag = lag_at(plane, index);
  const auto fit_by = [&](Drop drop) {
    return Fit{.dx = estimate(plane, index, 1, lag.dx, drop), .dy = estimate(plane, index, columns, lag.dy, drop)};
  };
  const auto values = plane.values;
  const double least = openpiv_offset + std::min({values[index], values[index - 1], values[index + 1],
                                                  values[index - columns], values[index + columns]});
  Fits fits{.primary = fit_by(least > 0 ? gaussian_drop : parabolic_drop)};
  if (std::abs(least) <= plane.error) fits.alternative = fit_by(least > 0 ? parabolic_drop : gaussian_drop);
  return fits;
}

std::size_t peak_of(const Plane& plane) {
  return static_cast<std::size_t>(std::ranges::max_element(plane.values) - plane.values.begin());
}

Vector vector_of(const Plane& plane) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (plane.status != Status::found) return {nan, nan, nan, plane.status};
  const auto peak = peak_of(plane);
  if (lag_at(plane, peak).on_border) return {nan, nan, nan, Status::on_border};
  const auto fit = fits_at(plane, peak).primary;
  return {.dx = fit.dx.value, .dy = fit.dy.value, .height = plane.values[peak], .status = Status::found};
}

}  // namespace gpuqual::windows
