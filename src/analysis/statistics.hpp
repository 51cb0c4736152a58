#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace gpuqual {

/// The chance that the truth lies beyond one end of a 95% confidence interval.
inline constexpr double interval_tail = 0.025;

/// A mean whose error follows Student's t. Here it is always that of logarithms of times.
struct Estimate {
  double mean = 0;
  double variance = 0;  ///< Of the mean.
  double freedom = 0;

  /// How far the truth lies above the mean with the chance `tail`.
  [[nodiscard]] double margin(double tail) const;
  /// Of the 95% confidence interval.
  [[nodiscard]] double half_width() const { return margin(interval_tail); }
};

/// Yuen's trimmed mean: an eighth of the values is set aside at each end, so from eight on an outlier does no harm.
/// Empty for fewer than two values, which say nothing about their noise.
std::optional<Estimate> estimate_of(std::vector<double> values);

/// The trimmed mean of one value or more.
double centre_of(const std::vector<double>& values);

/// Of two independent estimates, with Welch's degrees of freedom.
Estimate difference(const Estimate& after, const Estimate& before);

/// How far a normal value lies above its mean with the chance `tail`, in standard deviations.
double normal_margin(double tail);

/// The standard deviation of normal values that lie at these distances from their centre. Outliers do not move it.
double deviation_from(std::vector<double> distances);

/// The standard deviation of normal values, from the first quartile of the gaps between any two (Rousseeuw and Croux's
/// Qn). It needs no centre, so values that fall into two or three groups give about the scatter within one.
double deviation_among(std::vector<double> values);

/// The logarithm of the ratio of a later time to an earlier one, with its uncertainty.
///
/// The later run's part of the uncertainty comes from its order statistics and not from its variance, and the two parts
/// are combined as in Zou and Donner's method of variance estimates recovery. So no bound falls when a round of the
/// later run gets slower. Under a t-test, one very slow round widens the interval so much that it excuses the others.
class LogRatio {
 public:
  /// From an estimate alone, whose noise is known or assumed.
  explicit LogRatio(const Estimate& estimate) : centre_(estimate.mean), noise_(estimate) {}
  /// `after` has at least two values.
  LogRatio(std::vector<double> after, const Estimate& before);

  /// Also uses the differences between rounds that took turns, from which any drift that they share has cancelled.
  void add_pairs(const std::vector<double>& differences);

  [[nodiscard]] double centre() const { return centre_; }
  /// The truth lies below `low`, and likewise above `high`, with about the chance `tail`.
  [[nodiscard]] double low(double tail = interval_tail) const { return centre_ - margin(tail, false); }
  [[nodiscard]] double high(double tail = interval_tail) const { return centre_ + margin(tail, true); }
  /// The least and the greatest difference of a pair; empty without pairs.
  [[nodiscard]] const std::optional<std::pair<double, double>>& pairs() const { return pairs_; }

 private:
  [[nodiscard]] double margin(double tail, bool above) const;

  double centre_ = 0;
  Estimate noise_;
  std::vector<double> sorted_;  // the later values, less the earlier mean
  std::optional<std::pair<double, double>> pairs_;
};

/// Holm's procedure: the chance that any answer of true is wrong is at most `risk`. `is_significant(index, tail)` tests
/// one of `count` hypotheses. `tests` counts them together with any that were left out for being plainly false.
std::vector<bool> holm(std::size_t count, std::size_t tests, double risk,
                       const std::function<bool(std::size_t, double)>& is_significant);

}  // namespace gpuqual
