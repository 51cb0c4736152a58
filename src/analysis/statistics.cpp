#include "analysis/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "util/numeric.hpp"

namespace gpuqual {
namespace {

/// A lower bound on the noise, because a timer's resolution can make rounds agree exactly.
constexpr double min_deviation = 0.001;

/// The trimmed mean drops one value in this many at each end.
constexpr int trimmed_part = 8;

/// Rounds the degrees of freedom down, which is conservative and lets the quantiles be cached.
int whole_degrees(const Estimate& estimate) {
  return std::max(1, static_cast<int>(estimate.degrees_of_freedom + 1e-9));
}

double square(double value) { return value * value; }

}  // namespace

double Estimate::margin(double tail) const {
  thread_local std::map<std::pair<int, double>, double> quantiles;
  const auto [known, is_new] = quantiles.try_emplace({whole_degrees(*this), tail});
  if (is_new) known->second = quantile(complement(boost::math::students_t(whole_degrees(*this)), tail));
  return known->second * std::sqrt(variance);
}

std::optional<Estimate> estimate_of(std::vector<double> values) {
  if (values.size() < 2) return std::nullopt;
  std::ranges::sort(values);
  const auto aside = std::ssize(values) / trimmed_part;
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
                  .variance = std::max(squares / (kept * (kept - 1)), square(min_deviation) / count),
                  .degrees_of_freedom = kept - 1};
}

double centre_of(const std::vector<double>& values) {
  return estimate_of(values).value_or(Estimate{values.front()}).mean;
}

double normal_margin(double tail) {
  thread_local std::map<double, double> quantiles;
  const auto [known, is_new] = quantiles.try_emplace(tail);
  if (is_new) known->second = quantile(complement(boost::math::normal(), tail));
  return known->second;
}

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
  // The quartile is found by bisection, since thousands of values have too many pairs to list.
  const auto all_pairs = values.size() * (values.size() - 1) / 2;
  double low = 0;
  double high = values.back() - values.front();
  for (int step = 0; step < 30; ++step) {
    const double middle = (low + high) / 2;
    (4 * pairs_within(middle) < all_pairs ? low : high) = middle;
  }
  return high / (std::numbers::sqrt2 * normal_margin(0.375));
}

LogRatio::LogRatio(std::vector<double> after, const Estimate& before) : noise_(before), sorted_(std::move(after)) {
  for (auto& value : sorted_) value -= before.mean;
  std::ranges::sort(sorted_);
  const auto aside = std::ssize(sorted_) / trimmed_part;
  centre_ = std::accumulate(sorted_.begin() + aside, sorted_.end() - aside, 0.0) /
            static_cast<double>(std::ssize(sorted_) - 2 * aside);
}

void LogRatio::add_pairs(const std::vector<double>& differences) {
  // With fewer pairs, all could lie on one side of the true value by chance.
  constexpr std::size_t min_pairs = 5;
  if (differences.size() >= min_pairs) pairs_.emplace(std::ranges::min(differences), std::ranges::max(differences));
}

double LogRatio::margin(double tail, bool above) const {
  if (sorted_.empty()) return noise_.margin(tail);
  const auto count = sorted_.size();
  // Returns the distance from the centre to the value `from_end` places from the end, with trimmed values winsorised.
  const auto distance = [&](std::size_t from_end) {
    const auto kept = std::max(from_end, count / trimmed_part);
    return above ? sorted_[count - 1 - kept] - centre_ : centre_ - sorted_[kept];
  };
  // A few rounds cannot resolve a tail smaller than that of the 95% interval, so the furthest round bounds it.
  double own = distance(0);
  if (tail >= interval_tail) {
    const auto half = count / 2;
    double sum = 0;
    for (std::size_t from_end = 0; from_end < half; ++from_end) sum += distance(from_end);
    // Half of a normal sample lies 0.7 to 0.8 standard deviations from the centre on average. A little less allows for
    // the noise of that average, and gives the interval a coverage of 94% to 96% from 5 to 12 rounds.
    constexpr double usual_distance = 0.66;
    // This turns the distance into a margin for the mean. A scale above 1 would let a slower round lower a bound.
    const double scale = std::min(1.0, normal_margin(tail) / std::sqrt(static_cast<double>(count)) / usual_distance);
    own = scale * sum / static_cast<double>(half);
  }
  return std::sqrt(square(std::max(0.0, own)) + square(noise_.margin(tail)));
}

std::vector<bool> holm(std::size_t count, std::size_t tests, double risk,
                       const std::function<bool(std::size_t, double)>& is_significant) {
  std::vector<bool> significant(count);
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < count; ++index) {
    if (is_significant(index, risk)) open.push_back(index);
  }
  // Each pass takes every hypothesis that is significant among those that are left, which gives Holm's result.
  for (std::size_t found = 1; found > 0 && !open.empty(); tests -= found) {
    const double tail = risk / static_cast<double>(tests);
    found = std::erase_if(open,
                          [&](std::size_t index) -> bool { return significant[index] = is_significant(index, tail); });
  }
  return significant;
}

}  // namespace gpuqual
