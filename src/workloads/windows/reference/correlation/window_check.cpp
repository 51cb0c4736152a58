#include "workloads/windows/reference/correlation/window_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "workloads/windows/reference/correlation/fits.hpp"
#include "workloads/windows/reference/correlation/tolerances.hpp"

namespace gpuqual::windows {
namespace {

bool is_well_conditioned(const Estimate& estimate, double tolerance_px) {
  return estimate.highest - estimate.value <= tolerance_px && estimate.value - estimate.lowest <= tolerance_px;
}

double error_px(double claimed, const Estimate& estimate, double tolerance_px) {
  if (!std::isfinite(claimed)) return HUGE_VAL;
  if (is_well_conditioned(estimate, tolerance_px)) return std::abs(claimed - estimate.value);
  return std::max({0.0, estimate.lowest - claimed, claimed - estimate.highest});
}

/// Finds the fit that is nearest to a vector, among all the fits that rounding allows.
class NearestFit {
 public:
  NearestFit(const Vector& vector, double tolerance_px) : vector_(vector), tolerance_px_(tolerance_px) {}

  void consider(const Fit& fit, double height, double plane_error) {
    const double off_px =
        std::max(error_px(vector_.dx, fit.dx, tolerance_px_), error_px(vector_.dy, fit.dy, tolerance_px_));
    const double height_off = std::isfinite(vector_.height) ? std::abs(vector_.height - height) : HUGE_VAL;
    const double height_error = height_off == 0 ? 0 : height_off / plane_error;
    // The displacement and the height must both match the same peak.
    const double relative_error = std::max(off_px / tolerance_px_, height_error / tolerances::height_error);
    if (considered_ && relative_error >= relative_error_) return;
    considered_ = true;
    relative_error_ = relative_error;
    displacement_error_px_ = off_px;
    height_error_ = height_error;
  }

  void record_in(WindowCheck& result) const {
    result.wrong_status = !considered_;
    result.displacement_error_px = displacement_error_px_;
    result.height_error = height_error_;
  }

 private:
  Vector vector_;
  double tolerance_px_;
  bool considered_ = false;
  double relative_error_ = 0;
  double displacement_error_px_ = 0;
  double height_error_ = 0;
};

}  // namespace

WindowCheck check_window(const Plane& plane, const Vector& vector, double tolerance_px) {
  WindowCheck result{.reference = vector_of(plane)};
  if (plane.status != Status::found) {
    result.wrong_status = vector.status != plane.status;
    return result;
  }

  const auto peak = peak_of(plane);
  const auto peak_lag = lag_at(plane, peak);
  // Rounding may raise one value and lower the maximum, each by the error, so any value above this could be the peak.
  const double peak_threshold = plane.values[peak] - 2 * plane.error;
  NearestFit nearest(vector, tolerance_px);
  bool may_be_on_border = false;
  for (std::size_t index = 0; index < plane.values.size(); ++index) {
    if (plane.values[index] < peak_threshold) continue;
    const auto lag = lag_at(plane, index);
    result.tied |= index != peak;
    result.doubtful |= std::max(std::abs(lag.dx - peak_lag.dx), std::abs(lag.dy - peak_lag.dy)) > 1;
    may_be_on_border |= lag.on_border;
    if (lag.on_border) continue;
    const auto [fit, alternative] = fits_at(plane, index);
    result.doubtful |=
        alternative || !is_well_conditioned(fit.dx, tolerance_px) || !is_well_conditioned(fit.dy, tolerance_px);
    nearest.consider(fit, plane.values[index], plane.error);
    if (alternative) nearest.consider(*alternative, plane.values[index], plane.error);
  }

  if (vector.status == Status::found) {
    nearest.record_in(result);
  } else {
    result.wrong_status = vector.status == Status::on_border
                              ? !may_be_on_border
                              : vector.status != Status::not_finite || !plane.may_overflow;
  }
  return result;
}

}  // namespace gpuqual::windows
