#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "gpuqual/errors.hpp"
#include "gpuqual/precision.hpp"

struct CUstream_st;

/// Windows cut from images, and their cross-correlation, on the GPU. docs/windows.md is the guide.
///
/// Every pointer is device memory, aligned to its own type. An object allocates all its workspace when it is made, on
/// the current device; its functions only enqueue work on the stream that they are given. A problem or an argument
/// that cannot be used throws UsageError, and a call that fails throws Error.
namespace gpuqual::windows {

inline constexpr std::int32_t max_side = 1 << 24;
inline constexpr std::uint64_t max_window_pixels = 1 << 30;
inline constexpr std::size_t max_pitch_bytes = 0xffffffff;

enum class Pixel : std::uint8_t { u8, u16, f32, f64 };

/// Of the windows and the arithmetic. Each pixel is first rounded to it, which is exact except from f64 to f32.
using gpuqual::Precision;  // This library accepts f32 and f64.

/// What a window holds where it leaves the image.
enum class Outside : std::uint8_t {
  zero,
  nearest,  ///< The nearest pixel of the image.
};

/// A window is multiplied by the symmetric taper of each axis, as SciPy defines it. That of an axis of length 1 is 1.
enum class Taper : std::uint8_t { none, hann, hamming, tukey };

enum class Method : std::uint8_t {
  automatic,  ///< `fused` where it can be used, and otherwise `cufft`.
  fused,      ///< One kernel, and no window leaves the chip. For f32 and squares of 16, 32 or 64.
  cufft,
};

struct Size {
  std::int32_t rows = 0;
  std::int32_t columns = 0;

  [[nodiscard]] constexpr std::uint64_t area() const {
    return static_cast<std::uint64_t>(rows) * static_cast<std::uint64_t>(columns);
  }
};

/// Where a window's first pixel lies in the image. Any values are allowed.
struct Origin {
  std::int32_t row = 0;
  std::int32_t column = 0;
};

struct Problem {
  Pixel pixel = Pixel::u8;
  Size image;
  std::size_t pitch_bytes = 0;  ///< From one row of the image to the next; 0 if the rows are packed.
  Size window{32, 32};
  Size step{16, 16};  ///< Between the windows of the grid.
  Outside outside = Outside::zero;
  bool remove_mean = false;  ///< That of the whole window, with what `outside` supplies, and before the taper.
  Taper taper = Taper::none;
  double tukey_share = 0.5;  ///< How much of each axis the Tukey taper slopes over: 0 is none, and 1 is Hann's.
  Precision precision = Precision::f32;

  /// An Extractor validates the rest, and only a Correlator uses it.
  Method method = Method::automatic;
  /// `cufft` transforms windows a chunk at a time, in arrays of at most this size, or else of one window's.
  /// On an H100, half this size is slower by a tenth and three times this size by a twentieth.
  std::size_t chunk_bytes = std::size_t{80} << 20U;
  /// How many windows a call usually has, which `cufft` fits its chunks to; 0 for those of the grid.
  std::uint64_t usual_count = 0;
};

constexpr std::size_t bytes_of(Pixel pixel) { return std::size_t{1} << static_cast<unsigned>(pixel); }
using gpuqual::bytes_of;

constexpr std::size_t pitch_of(const Problem& problem) {
  if (problem.pitch_bytes != 0) return problem.pitch_bytes;
  return static_cast<std::size_t>(problem.image.columns) * bytes_of(problem.pixel);
}

/// Throws UsageError, with the cause, unless the problem is within the limits and the window fits in the image. This
/// and the next two need no GPU.
void validate(const Problem& problem);

/// How many windows the grid has on each axis: (image - window) / step + 1. They are numbered along its rows.
Size grid_of(const Problem& problem);

bool can_fuse(const Problem& problem);

/// The `count` windows from number `first`, of the table if there is one and otherwise of the grid. Their results
/// start at the beginning of the output.
struct Selection {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  const Origin* origins = nullptr;
};

inline Selection whole_grid(const Problem& problem) { return {.count = grid_of(problem).area()}; }

/// Copies windows out of an image: one after another, each row after row without padding.
class Extractor {
 public:
  explicit Extractor(const Problem& problem);
  Extractor(Extractor&& other) noexcept;
  Extractor& operator=(Extractor&& other) noexcept;
  ~Extractor();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// The type of `windows` must be that of the problem's precision. Several streams may share one Extractor.
  void extract(const void* image, const Selection& selection, float* windows, CUstream_st* stream) const;
  void extract(const void* image, const Selection& selection, double* windows, CUstream_st* stream) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The first that applies, from `blank` on. It is as wide as a double, so that a Vector has no unwritten padding.
enum class Status : std::uint64_t {  // NOLINT(performance-enum-size)
  found,
  blank,       ///< In either image, the window's pixels are all equal and finite, before the mean and the taper.
  not_finite,  ///< A pixel is not finite, or the correlation overflows.
  on_border,   ///< The peak lies on the border of the correlation plane, where it cannot be fitted.
};

/// How far the contents of a window moved from the first image to the second. All NaN unless the status is `found`.
struct Vector {
  double dx;      ///< In pixels, towards higher columns.
  double dy;      ///< Towards higher rows.
  double height;  ///< The largest value of the plane, which at a shift s is the sum over p of first(p) second(p + s).
  Status status;
};

/// Circular cross-correlation with OpenPIV's conventions. It serves one stream at a time.
class Correlator {
 public:
  explicit Correlator(const Problem& problem);
  Correlator(Correlator&& other) noexcept;
  Correlator& operator=(Correlator&& other) noexcept;
  ~Correlator();

  /// With cuFFT's own work area.
  [[nodiscard]] std::size_t workspace_bytes() const;
  void correlate(const void* first_image, const void* second_image, const Selection& selection, Vector* vectors,
                 CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::windows
