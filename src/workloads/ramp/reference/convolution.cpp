#include "workloads/ramp/reference/convolution.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "workloads/common/reference/vectorised.hpp"

namespace gpuqual::ramp {
namespace {

/// The sums of this many columns stay in registers or the L1 cache during the loop over the taps.
constexpr std::size_t block_columns = 128;

/// Adds the taps from the smallest to the largest, so that the total error is about that of one rounding.
GPUQUAL_VECTORISED void filter_block(const double* columns, const double* taps, std::ptrdiff_t reach,
                                     double* filtered) {
  std::array<double, block_columns> sums{};
  for (auto distance = reach - 1 + reach % 2; distance > 0; distance -= 2) {
    const double* before = columns - distance;
    const double* after = columns + distance;
#pragma omp simd
    for (std::size_t at = 0; at < block_columns; ++at) sums[at] += taps[distance] * (before[at] + after[at]);
  }
  for (std::size_t at = 0; at < block_columns; ++at) filtered[at] = sums[at] + taps[0] * columns[at];
}

}  // namespace

double tap_at(std::uint64_t distance, double spacing) {
  if (distance == 0) return 1 / (4 * spacing);
  const double scaled = std::numbers::pi * static_cast<double>(distance);
  return distance % 2 == 0 ? 0 : -1 / (scaled * scaled * spacing);
}

Convolution::Convolution(std::uint64_t width, double spacing)
    : width_(width), taps_(width), extended_(3 * width + block_columns), filtered_(width + block_columns) {
  for (std::uint64_t distance = 0; distance < width; ++distance) taps_[distance] = tap_at(distance, spacing);
}

std::span<const double> Convolution::filtered() {
  for (std::uint64_t first = 0; first < width_; first += block_columns) {
    const auto last = std::min(first + block_columns, width_) - 1;
    const auto reach = static_cast<std::ptrdiff_t>(std::max(last, width_ - 1 - first));
    filter_block(row().data() + first, taps_.data(), reach, filtered_.data() + first);
  }
  return std::span(filtered_).first(width_);
}

}  // namespace gpuqual::ramp
