#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace gpuqual {

/// A mean whose error follows Student's t. Here it is always that of logarithms of times.
struct Estimate {
  double mean = 0;
  double variance = 0;  ///< Of the mean.
  double freedom = 0;

  /// How far the truth lies above the mean with the chance `tail`.
  [[nodiscard]] double margin(double tail) const;
  /// Of the 95% confidence interval.
  [[nodiscard]] double half_width() const { return margin(0.025); }
};

/// Yuen's trimmed mean: an eighth of the values is set aside at each end, so from eight on an outlier does no harm.
/// Empty for fewer than two values, which say nothing about their noise.
std::optional<Estimate> estimate_of(std::vector<double> values);

/// Of two independent estimates, with Welch's degrees of freedom.
Estimate difference(const Estimate& after, const Estimate& before);

/// How far a normal value lies above its mean with the chance `tail`, in standard deviations.
double normal_margin(double tail);

/// The standard deviation of normal values that lie at these distances from their centre. Outliers do not move it.
double deviation_from(std::vector<double> distances);

/// The standard deviation of normal values, from the first quartile of the gaps between any two (Rousseeuw and Croux's
/// Qn). It needs no centre, so values that fall into two or three groups give about the scatter within one.
double deviation_among(std::vector<double> values);

/// For each estimate, whether it is above 0 by Holm's procedure: the chance that any answer of true is wrong is at most
/// `risk`. `tests` counts them together with any that were left out for being plainly not above 0.
std::vector<bool> significantly_positive(const std::vector<Estimate>& estimates, std::size_t tests, double risk);

}  // namespace gpuqual
