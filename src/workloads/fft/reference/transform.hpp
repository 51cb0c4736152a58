#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpuqual/precision.hpp"
#include "gpuqual/random.hpp"
#include "harness/rows.hpp"

namespace gpuqual::fft {

enum class Kind : std::uint8_t { c2c, r2c, c2r };
enum class Side : std::uint8_t { input, output };
/// Says on which sides a cuFFT callback multiplies each element by `weight_at(offset)`.
enum class Callback : std::uint8_t { none, load, store, both };
/// The reference that the output is compared with. Each method uses a different input.
enum class Method : std::uint8_t { fftw, closed_form };

inline constexpr std::size_t max_rank = 3;

/// Holds a size, a stride or a coordinate for the batch and for each axis. A 1D or 2D transform has leading axes of 1.
struct Axes {
  std::uint64_t member = 0;
  std::uint64_t first = 0;
  std::uint64_t middle = 0;
  std::uint64_t last = 0;
};

/// The memory layout of a transform's input or output. An element's index counts the elements before it, with the last
/// axis fastest. Its offset counts the gaps too.
struct Array {
  Axes sizes;
  Axes steps;                    ///< The strides, in elements.
  std::uint64_t components = 1;  ///< The scalars in an element: 1 if real, 2 if complex.
  std::uint64_t span = 0;        ///< The size of the buffer in elements, including gaps.

  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t elements() const {
    return sizes.member * sizes.first * sizes.middle * sizes.last;
  }
  [[nodiscard]] GPUQUAL_HOST_DEVICE Axes point(std::uint64_t index) const {
    const auto row = index / sizes.last;
    const auto plane = row / sizes.middle;
    return {plane / sizes.first, plane % sizes.first, row % sizes.middle, index % sizes.last};
  }
  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t offset(const Axes& at) const {
    return at.member * steps.member + at.first * steps.first + at.middle * steps.middle + at.last * steps.last;
  }
};

/// The input's or the output's half of cuFFT's advanced data layout, counted in that array's elements.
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
  std::vector<std::uint64_t> shape;  ///< Slowest axis first. For r2c and c2r, this is the shape of the real array.
  std::uint64_t batch = 1;
  bool inplace = false;
  bool inverse = false;          ///< Only c2c sets this: r2c is always forward, and c2r always inverse.
  std::optional<Layout> layout;  ///< Empty for the default layout.
  Callback callback = Callback::none;
  Method method = Method::fftw;

  bool operator==(const Transform&) const = default;

  /// The number of points in one batch member.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] std::uint64_t elements() const { return batch * size(); }
  /// Returns the length of an axis, where position 0 is the last. An axis that the shape lacks has length 1.
  [[nodiscard]] std::uint64_t axis_from_end(std::size_t position) const {
    return position < shape.size() ? shape[shape.size() - 1 - position] : 1;
  }
  [[nodiscard]] bool is_forward() const { return kind != Kind::c2r && !inverse; }
  [[nodiscard]] bool is_half() const { return precision == Precision::f16 || precision == Precision::bf16; }
  [[nodiscard]] std::uint64_t scalar_bytes() const { return bytes_of(precision); }
  /// The number of bits in the significand.
  [[nodiscard]] int digits() const { return element_type(precision).digits; }
  /// A power of two by which inputs of about 1 are multiplied, so that no output overflows.
  [[nodiscard]] double input_scale() const;

  /// These return 1 for a real array and 2 for a complex one.
  [[nodiscard]] std::uint64_t input_components() const { return kind == Kind::r2c ? 1 : 2; }
  [[nodiscard]] std::uint64_t output_components() const { return kind == Kind::c2r ? 1 : 2; }
  /// These describe the arrays in the default layout, even if `layout` is set.
  [[nodiscard]] Rows input() const;
  [[nodiscard]] Rows output() const;

  [[nodiscard]] bool has_callback(Side side) const;
  /// Returns the shape of one side. The spectrum of a real array stores only n/2 + 1 points of the last axis.
  [[nodiscard]] std::vector<std::uint64_t> stored_shape(Side side) const;
  [[nodiscard]] Spacing spacing(Side side) const;
  [[nodiscard]] Array array(Side side) const;
  [[nodiscard]] std::uint64_t input_bytes() const;
  [[nodiscard]] std::uint64_t output_bytes() const;
  [[nodiscard]] std::uint64_t data_bytes() const { return input_bytes() + (inplace ? 0 : output_bytes()); }

  /// Returns the same problem out of place, in the default layout and without callbacks.
  [[nodiscard]] Transform plain() const;

  /// The largest prime factor of any axis, or 1 for a single point. It decides which algorithms a library can use.
  [[nodiscard]] std::uint64_t largest_prime_factor() const;
};

}  // namespace gpuqual::fft
