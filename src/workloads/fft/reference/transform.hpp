#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpuqual/precision.hpp"
#include "harness/rows.hpp"
#include "workloads/fft/reference/array.hpp"

namespace gpuqual::fft {

enum class Kind : std::uint8_t { c2c, r2c, c2r };
enum class Side : std::uint8_t { input, output };
/// The sides on which the library multiplies each element by `weight_at` its offset.
enum class Callback : std::uint8_t { none, load, store, both };
/// What the output is held against. Each has an input of its own.
enum class Method : std::uint8_t { fftw, closed_form };

inline constexpr std::size_t max_rank = 3;

/// One side of an advanced layout, in that side's elements and with cuFFT's meanings.
struct Spacing {
  std::vector<std::uint64_t> embed;
  std::uint64_t stride = 1;
  std::uint64_t distance = 0;

  bool operator==(const Spacing&) const = default;
};

struct Layout {
  Spacing input;
  Spacing output;

  bool operator==(const Layout&) const = default;
};

/// A batch of unnormalised transforms. The spectrum of a real array keeps n/2 + 1 numbers of the last axis. In the
/// default layout, which is that of cuFFT and FFTW, the only gaps pad the real rows of an in-place transform to that
/// length.
struct Transform {
  Kind kind = Kind::c2c;
  Precision precision = Precision::f32;
  std::vector<std::uint64_t> shape;  ///< Slowest axis first; of the real array, if there is one.
  std::uint64_t batch = 1;
  bool inplace = false;
  bool inverse = false;          ///< For c2c alone: r2c is always forward, and c2r always inverse.
  std::optional<Layout> layout;  ///< Empty for the default.
  Callback callback = Callback::none;
  Method method = Method::fftw;

  bool operator==(const Transform&) const = default;

  /// Of one transform.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] std::uint64_t elements() const { return batch * size(); }
  /// From 0 for the last axis. One that the shape lacks has the length 1.
  [[nodiscard]] std::uint64_t axis_from_end(std::size_t position) const {
    return position < shape.size() ? shape[shape.size() - 1 - position] : 1;
  }
  [[nodiscard]] bool is_forward() const { return kind != Kind::c2r && !inverse; }
  [[nodiscard]] bool is_half() const { return precision == Precision::f16 || precision == Precision::bf16; }
  [[nodiscard]] std::uint64_t scalar_bytes() const;
  /// Of the significand.
  [[nodiscard]] int digits() const;
  /// A power of two by which inputs of about 1 are multiplied, so that no output overflows.
  [[nodiscard]] double input_scale() const;

  /// 1 for a real array, 2 for a complex one.
  [[nodiscard]] std::uint64_t input_components() const { return kind == Kind::r2c ? 1 : 2; }
  [[nodiscard]] std::uint64_t output_components() const { return kind == Kind::c2r ? 1 : 2; }
  /// As they would be in the default layout.
  [[nodiscard]] Rows input() const;
  [[nodiscard]] Rows output() const;

  [[nodiscard]] bool has_callback(Side side) const;
  /// The shape, with the last axis of a real array's spectrum cut to what is stored.
  [[nodiscard]] std::vector<std::uint64_t> stored_shape(Side side) const;
  [[nodiscard]] Spacing spacing(Side side) const;
  [[nodiscard]] Array array(Side side) const;
  [[nodiscard]] std::uint64_t input_bytes() const;
  [[nodiscard]] std::uint64_t output_bytes() const;
  [[nodiscard]] std::uint64_t data_bytes() const { return input_bytes() + (inplace ? 0 : output_bytes()); }

  /// The same problem, out of place, in the default layout and without callbacks.
  [[nodiscard]] Transform plain() const;

  /// Over all axes, and 1 for a single point. It decides which algorithms a library can use.
  [[nodiscard]] std::uint64_t largest_prime_factor() const;
};

}  // namespace gpuqual::fft
