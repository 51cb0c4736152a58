#include "analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "core/median.hpp"

namespace gpuqual {
namespace {

/// A timer's steps can make rounds agree exactly, which is no proof that the next would.
constexpr double least_deviation = 0.001;

/// Rounded down, which errs on the safe side and lets quantiles be remembered.
int whole_freedom(const Estimate& estimate) { return std::max(1, static_cast<int>(estimate.freedom + 1e-9)); }

boost::math::students_t distribution_of(const Estimate& estimate) {
  return {static_cast<double>(whole_freedom(estimate))};
}

double square(double value) { return value * value; }

}  // namespace

double Estimate::margin(double tail) const {
  thread_local std::map<std::pair<int, double>, double> quantiles;
  const auto [known, is_new] = quantiles.try_emplace({whole_freedom(*this), tail});
  if (is_new) known->second = quantile(complement(distribution_of(*this), tail));
  return known->second * std::sqrt(variance);
}

std::optional<Estimate> estimate_of(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::ranges::sort(values);
  const auto aside = std::ssize(values) / 8;
  const auto first = values.begin() + aside;
  const auto last = values.end() - aside;
  const auto count = static_cast<double>(values.size());
  const auto kept = static_cast<double>(last - first);
  const double mean = std::accumulate(first, last, 0.0) / kept;

  std::fill(values.begin(), first, *first);
  std::fill(last, values.end(), *(last - 1));
  const double centre = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += square(value - centre);
  return Estimate{.mean = mean,
                  .variance = std::max(squares / (kept * (kept - 1)), square(least_deviation) / count),
                  .freedom = kept - 1};
}

Estimate difference(const Estimate& after, const Estimate& before) {
  const double variance = after.variance + before.variance;
  const double parts = square(after.variance) / after.freedom + square(before.variance) / before.freedom;
  return {.mean = after.mean - before.mean, .variance = variance, .freedom = square(variance) / parts};
}

double normal_margin(double tail) { return quantile(complement(boost::math::normal(), tail)); }

double deviation_from(std::vector<double> distances) {
  for (auto& one : distances) one = std::abs(one);
  return median(std::move(distances)).value_or(0) / normal_margin(0.25);
}

double deviation_among(std::vector<double> values) {
  if (values.size() < 2) return 0;
  std::ranges::sort(values);
  const auto pairs_within = [&](double gap) {
    std::size_t pairs = 0;
    for (std::size_t first = 0, last = 0; last < values.size(); ++last) {
      while (values[last] - values[first] > gap) ++first;
      pairs += last - first;
    }
    return pairs;
  };
  // Bisection, since thousands of values have too many gaps to list.
  const auto all_pairs = values.size() * (values.size() - 1) / 2;
  double low = 0;
  double high = values.back() - values.front();
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (4 * pairs_within(middle) < all_pairs ? low : high) = middle;
  }
  return high / (std::numbers::sqrt2 * normal_margin(0.375));
}

std::vector<bool> significantly_positive(const std::vector<Estimate>& estimates, std::size_t tests, double risk) {
  std::vector<std::pair<double, std::size_t>> chances;
  for (std::size_t index = 0; index < estimates.size(); ++index) {
    const auto& one = estimates[index];
    if (one.mean < one.margin(risk)) continue;
    chances.emplace_back(cdf(complement(distribution_of(one), one.mean / std::sqrt(one.variance))), index);
  }
  std::ranges::sort(chances);
  std::vector<bool> positive(estimates.size());
  for (const auto& [chance, index] : chances) {
    if (chance * static_cast<double>(tests--) > risk) break;
    positive[index] = true;
  }
  return positive;
}

}  // namespace gpuqual
