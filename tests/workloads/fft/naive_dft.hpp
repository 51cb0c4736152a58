#pragma once

#include <complex>
#include <numbers>
#include <vector>

#include "workloads/fft/reference/input.hpp"

// This computes the DFT from its definition. It shares neither layouts nor arithmetic with the code under test.
namespace gpuqual::test {

using Complex = std::complex<long double>;
/// Every point of every transform of a batch, whether a library would store it or not.
using Points = std::vector<Complex>;
using Shape = std::vector<std::uint64_t>;

/// Returns the product of a frequency and a position, in units of 1/size of a turn.
inline std::uint64_t phase(const fft::Transform& transform, std::uint64_t k, std::uint64_t n) {
  const auto size = transform.size();
  std::uint64_t sum = 0;
  for (auto axis = transform.shape.size(); axis-- > 0;) {
    const auto length = transform.shape[axis];
    sum += (k % length) * (n % length) * (size / length);
    k /= length;
    n /= length;
  }
  return sum % size;
}

/// Returns exp(2 pi i part / size).
inline Complex turn(std::uint64_t part, std::uint64_t size) {
  return std::polar(
      1.0L, 2 * std::numbers::pi_v<long double> * static_cast<long double>(part) / static_cast<long double>(size));
}

/// Returns the point of the same transform at the negated frequency.
inline std::uint64_t negated(const Shape& shape, std::uint64_t point) {
  std::uint64_t result = 0;
  std::uint64_t stride = 1;
  for (auto axis = shape.size(); axis-- > 0;) {
    result += (shape[axis] - point % shape[axis]) % shape[axis] * stride;
    point /= shape[axis];
    stride *= shape[axis];
  }
  return result + point * stride;
}

inline bool is_inverse(const fft::Transform& transform) {
  return transform.inverse || transform.kind == fft::Kind::c2r;
}

inline Points naive_dft(const fft::Transform& transform, const Points& input) {
  const auto size = transform.size();
  Points turns(size);
  for (std::uint64_t part = 0; part < size; ++part) {
    turns[part] = is_inverse(transform) ? turn(part, size) : std::conj(turn(part, size));
  }
  Points output(input.size());
  for (std::uint64_t k = 0; k < input.size(); ++k) {
    for (std::uint64_t n = 0; n < size; ++n) output[k] += input[k / size * size + n] * turns[phase(transform, k, n)];
  }
  return output;
}

/// How cuFFT and FFTW store one side of a transform.
struct Layout {
  Layout(const fft::Transform& transform, bool is_real)
      : real(is_real),
        last(transform.shape.back()),
        stored(real || transform.kind == fft::Kind::c2c ? last : last / 2 + 1),
        pitch(real ? last : 2 * stored) {
    if (real && transform.inplace) pitch = 2 * (last / 2 + 1);
  }

  /// Stores the points, and leaves padding unchanged.
  template <class Real>
  void store(const Points& points, std::vector<Real>& array) const {
    for (std::uint64_t point = 0; point < points.size(); ++point) {
      if (point % last >= stored) continue;
      const auto offset = point / last * pitch + point % last * (real ? 1 : 2);
      array.at(offset) = static_cast<Real>(points[point].real());
      if (!real) array.at(offset + 1) = static_cast<Real>(points[point].imag());
    }
  }

  bool real;
  std::uint64_t last;
  std::uint64_t stored;  ///< The number of points that each row stores.
  std::uint64_t pitch;   ///< The distance between rows, in scalars.
};

inline Layout input_layout(const fft::Transform& transform) { return {transform, transform.kind == fft::Kind::r2c}; }
inline Layout output_layout(const fft::Transform& transform) { return {transform, transform.kind == fft::Kind::c2r}; }

/// Returns the seeded input, with the half of a spectrum that is not stored filled in by symmetry.
inline Points input_points(const fft::Transform& transform, Seed seed) {
  const fft::Input input(transform, seed);
  const auto layout = input_layout(transform);
  const auto scalar = [&](std::uint64_t index) {
    return transform.precision == Precision::f32 ? input.at<float>(index) : input.at<double>(index);
  };
  const auto stored = [&](std::uint64_t point) {
    const auto index = point / layout.last * layout.stored + point % layout.last;
    return layout.real ? Complex(scalar(index)) : Complex(scalar(2 * index), scalar(2 * index + 1));
  };
  Points points(transform.elements());
  for (std::uint64_t point = 0; point < points.size(); ++point) {
    const bool is_stored = point % layout.last < layout.stored;
    points[point] = is_stored ? stored(point) : std::conj(stored(negated(transform.shape, point)));
  }
  return points;
}

}  // namespace gpuqual::test
