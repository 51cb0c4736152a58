#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace gpuqual {

/// The probability that the true value lies beyond one given end of a 95% confidence interval.
inline constexpr double interval_tail = 0.025;

/// An estimate of a mean whose error follows Student's t distribution. All uses here are means of ln(time).
struct Estimate {
  double mean = 0;
  double variance = 0;  ///< The variance of the mean, not of the values.
  double degrees_of_freedom = 0;

  /// Returns the distance above `mean` that the true value exceeds with probability `tail`.
  [[nodiscard]] double margin(double tail) const;
  /// Returns the half-width of the 95% confidence interval.
  [[nodiscard]] double half_width() const { return margin(interval_tail); }
};

/// Computes Yuen's trimmed mean, which drops an eighth of the values at each end, so one outlier among eight or more
/// does no harm. Returns nothing for fewer than two values, which say nothing about their noise.
std::optional<Estimate> estimate_of(std::vector<double> values);

/// Returns the trimmed mean. `values` must not be empty.
double centre_of(const std::vector<double>& values);

/// Returns the z-score that a normal variable exceeds with probability `tail`.
double normal_margin(double tail);

/// Estimates a standard deviation from distances to the centre, by the median absolute deviation, which resists
/// outliers.
double deviation_from(std::vector<double> distances);

/// Estimates a standard deviation from the first quartile of all pairwise distances (Rousseeuw and Croux's Qn). It
/// needs no centre, so values that fall into two or three clusters give about the scatter within one cluster.
double deviation_among(std::vector<double> values);

/// The logarithm of the ratio of a later time to an earlier one, with its uncertainty.
///
/// The later run's part of the uncertainty comes from its order statistics and not from its variance, and the two parts
/// are combined as in Zou and Donner's method of variance estimates recovery. So no bound falls when a round of the
/// later run gets slower. Under a t-test, one very slow round widens the interval so much that it excuses the others.
class LogRatio {
 public:
  /// Takes an estimate of the log ratio whose variance is known or assumed.
  explicit LogRatio(const Estimate& estimate) : centre_(estimate.mean), noise_(estimate) {}
  /// `after` must have at least two values.
  LogRatio(std::vector<double> after, const Estimate& before);

  /// Adds the paired differences of alternating rounds, in which any drift shared by both runs cancels.
  void add_pairs(const std::vector<double>& differences);

  [[nodiscard]] double centre() const { return centre_; }
  /// The true value lies below `low`, and likewise above `high`, with a probability of about `tail`.
  [[nodiscard]] double low(double tail = interval_tail) const { return centre_ - margin(tail, false); }
  [[nodiscard]] double high(double tail = interval_tail) const { return centre_ + margin(tail, true); }
  /// Returns the minimum and maximum paired difference, or nothing if there are too few pairs.
  [[nodiscard]] const std::optional<std::pair<double, double>>& pairs() const { return pairs_; }

 private:
  [[nodiscard]] double margin(double tail, bool above) const;

  double centre_ = 0;
  Estimate noise_;
  std::vector<double> sorted_;  // the later values minus the earlier mean
  std::optional<std::pair<double, double>> pairs_;
};

/// Holm's procedure: returns which of `count` hypotheses are significant, with a family-wise error rate of at most
/// `risk`. `is_significant(index, tail)` tests one. `tests` is `count` plus those left out as clearly not significant.
std::vector<bool> holm(std::size_t count, std::size_t tests, double risk,
                       const std::function<bool(std::size_t, double)>& is_significant);

}  // namespace gpuqual
