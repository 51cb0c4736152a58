#pragma once

#include <cstdint>

#include "workloads/fft/reference/golay.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// An input whose transform can be computed one element at a time, without any memory, on the host or the device.
///
/// There are two signals, each the outer product of a Golay sequence for every axis. Each member of the batch is its
/// own combination of the two. Input and output are both dense and of uniform magnitude, so one tolerance suits all.
/// For r2c and c2r, the real array is the real part of this signal, and the spectrum is the Hermitian part.
class ClosedForm {
 public:
  ClosedForm(const Transform& transform, Seed seed);

  /// Returns an element of the input or the output. For a real array, use only the real part.
  [[nodiscard]] GPUQUAL_HOST_DEVICE Number at(Side side, const Axes& point) const {
    const bool hermitian = kind_ == (side == Side::input ? Kind::c2r : Kind::r2c);
    const auto value = complex_at(side, point);
    return hermitian ? (value + complex_at(side, negated(point)).conjugate()) * 0.5 : value;
  }

 private:
  /// Holds one number for each of the two signals.
  struct Two {
    Number one;
    Number other;
  };

  struct Axis {
    std::uint64_t length;
    Golay one;
    Golay other;
  };

  static Axis axis_of(const Transform& transform, std::size_t from_end, Seed seed);

  [[nodiscard]] GPUQUAL_HOST_DEVICE Number complex_at(Side side, const Axes& point) const {
    Two terms{on_circle(noise<double>(seed_, 2 * point.member)), on_circle(noise<double>(seed_, 2 * point.member + 1))};
    multiply(terms, side, first_, point.first);
    multiply(terms, side, middle_, point.middle);
    multiply(terms, side, last_, point.last);
    return (terms.one + terms.other) * scale_;
  }

  GPUQUAL_HOST_DEVICE void multiply(Two& terms, Side side, const Axis& axis, std::uint64_t index) const {
    if (axis.length == 1) return;
    if (side == Side::input) {
      terms = {terms.one.rotated(axis.one.quarters(index)), terms.other.rotated(axis.other.quarters(index))};
      return;
    }
    const auto bins = bins_of(axis, forward_ ? opposite(index, axis.length) : index);
    terms = {terms.one * bins.one, terms.other * bins.other};
  }

  /// Sums both sequences of an axis with z = exp(2 pi i part / length). The angles of the powers of z are reduced in
  /// integers, so they stay accurate at any length.
  [[nodiscard]] GPUQUAL_HOST_DEVICE Two bins_of(const Axis& axis, std::uint64_t part) const {
    const auto length = axis.length;
    Golay::Sums one;
    Golay::Sums other;
    Number power;
    for (unsigned bit = 0; length >> bit != 0; ++bit) {
      // The angle is taken from -pi to pi, where it rounds least.
      const auto twice = static_cast<std::int64_t>(2 * part > length ? 2 * (part - length) : 2 * part);
      power =
          (bit & squarings_) != 0 ? power * power : on_circle(static_cast<double>(twice) / static_cast<double>(length));
      axis.one.step(one, bit, power, length);
      axis.other.step(other, bit, power, length);
      part = 2 * part >= length ? 2 * part - length : 2 * part;
    }
    return {one.within, other.within};
  }

  GPUQUAL_HOST_DEVICE static std::uint64_t opposite(std::uint64_t index, std::uint64_t length) {
    return index == 0 ? 0 : length - index;
  }

  [[nodiscard]] GPUQUAL_HOST_DEVICE Axes negated(const Axes& point) const {
    return {point.member, opposite(point.first, first_.length), opposite(point.middle, middle_.length),
            opposite(point.last, last_.length)};
  }

  Seed seed_;
  Kind kind_;
  bool forward_;
  double scale_;
  unsigned squarings_;  // How many consecutive powers of z are found by squaring, which doubles the error.
  Axis first_;
  Axis middle_;
  Axis last_;
};

}  // namespace gpuqual::fft
