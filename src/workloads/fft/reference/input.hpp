#pragma once

#include <cstdint>

#include "gpuqual/random.hpp"
#include "harness/rows.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// The seeded input of a transform, for the host, the device and the reference alike. Each value depends only on its
/// index, and not on the layout. For c2r the input is exactly Hermitian, since the result is otherwise undefined.
class Input {
 public:
  Input(const Transform& transform, Seed seed);

  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t scalars() const { return rows_.scalars(); }

  template <class Real>
  [[nodiscard]] GPUQUAL_HOST_DEVICE Real at(std::uint64_t index) const {
    const Real value = hermitian_ ? hermitian_at<Real>(index) : noise<Real>(seed_, index);
    return levels_ == 0 ? value : static_cast<Real>(static_cast<int>(value * levels_)) * level_;
  }

  /// Fills a host array in the default layout, and skips its padding. `Stored` may be wider than `Real`.
  template <class Real, class Stored>
  void fill(Stored* array) const;

 private:
  /// X[-k] is the conjugate of X[k]. Both are stored only where the last axis is at 0 or n/2.
  template <class Real>
  [[nodiscard]] GPUQUAL_HOST_DEVICE Real hermitian_at(std::uint64_t index) const {
    const auto row = index / rows_.length;
    const auto column = index % rows_.length;
    const auto frequency = column / 2;
    if (frequency != 0 && 2 * frequency != last_axis_) return noise<Real>(seed_, index);

    const auto mirror = mirror_of(row);
    const bool imaginary = column % 2 == 1;
    if (imaginary && mirror == row) return 0;
    if (row <= mirror) return noise<Real>(seed_, index);
    const Real value = noise<Real>(seed_, mirror * rows_.length + column);
    return imaginary ? -value : value;
  }

  /// Returns the row of the same batch member whose frequencies are the negatives of those of `row`.
  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t mirror_of(std::uint64_t row) const {
    const auto within = row % (first_axis_ * middle_axis_);
    const auto first = (first_axis_ - within / middle_axis_) % first_axis_;
    const auto middle = (middle_axis_ - within % middle_axis_) % middle_axis_;
    return row - within + first * middle_axis_ + middle;
  }

  Seed seed_;
  Rows rows_;
  bool hermitian_;
  // A 16-bit type gets multiples of `level_`, which it stores exactly. For other types, `levels_` is 0.
  float levels_;
  float level_;
  // These hold the shape, with leading axes of 1 for a 1D or 2D transform.
  std::uint64_t first_axis_;
  std::uint64_t middle_axis_;
  std::uint64_t last_axis_;
};

}  // namespace gpuqual::fft
