#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpuqual/errors.hpp"
#include "gpuqual/precision.hpp"

struct CUstream_st;

/// The ramp filter of filtered back-projection, on the GPU. docs/kernels.md is the guide.
///
/// Each row is convolved with h[0] = 1 / (4 s), h[n] = -1 / (pi^2 n^2 s) for odd n and 0 for other n, where s is the
/// detector spacing. A row is zero beyond its ends. An invalid problem or argument throws UsageError, and a failed CUDA
/// or cuFFT call throws Error.
namespace gpuqual::ramp {

inline constexpr std::uint64_t max_width = 1 << 15;

using gpuqual::Precision;  // This library accepts f32 and f64.

enum class Method : std::uint8_t {
  rows,    ///< Runs 1D transforms on one chunk of rows at a time, within a memory budget.
  padded,  ///< Runs one 2D or 3D transform of the whole array, and pads the number of rows too, as RTK does.
};

struct Problem {
  Precision precision = Precision::f32;
  std::vector<std::uint64_t> shape;  ///< {rows, width} or {projections, rows, width}. The arrays are contiguous.
  double spacing = 1;
  Method method = Method::rows;
  /// For `padded`: the greatest prime factor that a padded size may have, from 2 to 13.
  std::uint64_t greatest_factor = 2;
  /// For `rows`: the device memory allowed for a chunk and cuFFT's work area. cuFFT's internal tables are not counted.
  /// A chunk of about the size of the L2 cache is fastest.
  std::size_t budget_bytes = std::size_t{48} << 20U;
};

/// Throws UsageError, with the cause, unless the problem is within the limits and its budget is large enough.
/// `validate` and `transform_shape` need no GPU.
void validate(const Problem& problem);
/// The shape of each transform: one padded row for `rows`, and the whole padded array for `padded`.
std::vector<std::uint64_t> transform_shape(const Problem& problem);

/// Applies the ramp filter. The constructor allocates the whole workspace on the current device, and frees it again if
/// it fails. Only one stream may use a Filter at a time.
class Filter {
 public:
  explicit Filter(const Problem& problem);
  Filter(Filter&& other) noexcept;
  Filter& operator=(Filter&& other) noexcept;
  ~Filter();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Enqueues the work and returns. Both arrays are device memory of the problem's precision, and may be the same
  /// array.
  void apply(const float* input, float* output, CUstream_st* stream);
  void apply(const double* input, double* output, CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::ramp
