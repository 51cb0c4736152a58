#include "workloads/windows/reference/correlation/window_check.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "workloads/windows/reference/correlation/fits.hpp"
#include "workloads/windows/reference/correlation/tolerances.hpp"

namespace gpuqual::windows {
namespace {

bool is_certain(const Estimate& estimate, double limit_px) {
  return estimate.highest - estimate.value <= limit_px && estimate.value - estimate.lowest <= limit_px;
}

double error_px(double claimed, const Estimate& estimate, double limit_px) {
  if (!std::isfinite(claimed)) return HUGE_VAL;
  if (is_certain(estimate, limit_px)) return std::abs(claimed - estimate.value);
  return std::max({0.0, estimate.lowest - claimed, claimed - estimate.highest});
}

/// Of the fits that rounding allows, the one that a vector is nearest to.
class NearestFit {
 public:
  NearestFit(const Vector& vector, double limit_px) : vector_(vector), limit_px_(limit_px) {}

  void consider(const Fit& fit, double height, double plane_error) {
    const double off_px = std::max(error_px(vector_.dx, fit.dx, limit_px_), error_px(vector_.dy, fit.dy, limit_px_));
    const double height_off = std::isfinite(vector_.height) ? std::abs(vector_.height - height) : HUGE_VAL;
    const double height_error = height_off == 0 ? 0 : height_off / plane_error;
    // Both must be right at the same peak.
    const double of_limits = std::max(off_px / limit_px_, height_error / limits::height_error);
    if (considered_ && of_limits >= of_limits_) return;
    considered_ = true;
    of_limits_ = of_limits;
    displacement_error_px_ = off_px;
    height_error_ = height_error;
  }

  void record_in(Ruling& ruling) const {
    ruling.wrong_status = !considered_;
    ruling.displacement_error_px = displacement_error_px_;
    ruling.height_error = height_error_;
  }

 private:
  Vector vector_;
  double limit_px_;
  bool considered_ = false;
  double of_limits_ = 0;
  double displacement_error_px_ = 0;
  double height_error_ = 0;
};

}  // namespace

Ruling rule_on(const Plane& plane, const Vector& vector, double limit_px) {
  Ruling ruling{.reference = vector_of(plane)};
  if (plane.status != Status::found) {
    ruling.wrong_status = vector.status != plane.status;
    return ruling;
  }

  const auto peak = peak_of(plane);
  const auto peak_lag = lag_at(plane, peak);
  // One value may have risen by the error while the largest fell by it.
  const double contending = plane.values[peak] - 2 * plane.error;
  NearestFit nearest(vector, limit_px);
  bool may_be_on_border = false;
  for (std::size_t index = 0; index < plane.values.size(); ++index) {
    if (plane.values[index] < contending) continue;
    const auto lag = lag_at(plane, index);
    ruling.tied |= index != peak;
    ruling.doubtful |= std::max(std::abs(lag.dx - peak_lag.dx), std::abs(lag.dy - peak_lag.dy)) > 1;
    may_be_on_border |= lag.on_border;
    if (lag.on_border) continue;
    const auto [fit, other] = fits_at(plane, index);
    ruling.doubtful |= other || !is_certain(fit.dx, limit_px) || !is_certain(fit.dy, limit_px);
    nearest.consider(fit, plane.values[index], plane.error);
    if (other) nearest.consider(*other, plane.values[index], plane.error);
  }

  if (vector.status == Status::found) {
    nearest.record_in(ruling);
  } else {
    ruling.wrong_status = vector.status == Status::on_border
                              ? !may_be_on_border
                              : vector.status != Status::not_finite || !plane.may_overflow;
  }
  return ruling;
}

}  // namespace gpuqual::windows
