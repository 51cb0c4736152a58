#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

namespace gpuqual {

inline std::optional<double> median(std::vector<double> values) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

inline std::optional<double> mean(const std::vector<double>& values) {
  if (values.empty()) return std::nullopt;
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Returns `a - b`, or 0 if `b` is larger.
constexpr std::uint64_t saturating_sub(std::uint64_t a, std::uint64_t b) { return a - std::min(a, b); }

/// cuFFT and FFTW are fastest for sizes with no prime factor above this.
inline constexpr std::uint64_t fast_factor = 7;
/// The largest prime factor for which cuFFT has a kernel. For larger ones it uses Bluestein's method.
inline constexpr std::uint64_t largest_radix = 127;

/// Calls `visit` with each prime factor in increasing order, repeating multiple factors. It uses trial division by 2, 3
/// and 6k +- 1, which takes under six million divisions for any number up to 2^48.
constexpr void for_each_prime_factor(std::uint64_t number, auto&& visit) {
  const auto divide_out = [&](std::uint64_t factor) {
    for (; number % factor == 0; number /= factor) visit(factor);
  };
  divide_out(2);
  divide_out(3);
  for (std::uint64_t factor = 5; factor * factor <= number; factor += 6) {
    divide_out(factor);
    divide_out(factor + 2);
  }
  if (number > 1) visit(number);
}

/// Returns 1 if `number` is 1.
constexpr std::uint64_t largest_prime_factor_of(std::uint64_t number) {
  std::uint64_t largest = 1;
  for_each_prime_factor(number, [&](std::uint64_t factor) { largest = factor; });
  return largest;
}

/// The numbers from 1 to `most` that have no prime factor above `factor`, in increasing order.
inline std::vector<std::uint64_t> smooth_numbers(std::uint64_t factor, std::uint64_t most) {
  std::vector<std::uint64_t> numbers{1};
  for (std::uint64_t prime = 2; prime <= factor; ++prime) {
    if (largest_prime_factor_of(prime) != prime) continue;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
      if (numbers[index] <= most / prime) numbers.push_back(numbers[index] * prime);
    }
  }
  std::ranges::sort(numbers);
  return numbers;
}

/// The smallest number that is at least `least` and has no prime factor above `factor`.
inline std::uint64_t next_smooth(std::uint64_t least, std::uint64_t factor) {
  const auto numbers = smooth_numbers(factor, 2 * least);
  return *std::ranges::lower_bound(numbers, least);
}

}  // namespace gpuqual
