#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpuqual/errors.hpp"
#include "gpuqual/precision.hpp"

struct CUstream_st;

/// The ramp filter of filtered back-projection, on the GPU. docs/ramp.md is the guide.
///
/// Each row is convolved with h[0] = 1 / (4 s), h[n] = -1 / (pi^2 n^2 s) for odd n and 0 for other n, where s is the
/// detector's spacing, and is taken to be zero beyond its ends. A problem or an argument that cannot be used throws
/// UsageError, and a call that fails throws Error.
namespace gpuqual::ramp {

inline constexpr std::uint64_t max_width = 1 << 15;

using gpuqual::Precision;  // This library accepts f32 and f64.

enum class Method : std::uint8_t {
  rows,    ///< 1D transforms of a chunk of rows at a time, within a budget.
  padded,  ///< One 2D or 3D transform of the whole array, with the count of rows padded too, as RTK does it.
};

struct Problem {
  Precision precision = Precision::f32;
  std::vector<std::uint64_t> shape;  ///< Rows and width, or projections, rows and width. Arrays have no gaps.
  double spacing = 1;
  Method method = Method::rows;
  /// For `padded`: the greatest prime factor that a padded size may have, from 2 to 13.
  std::uint64_t greatest_factor = 2;
  /// For `rows`: of device memory, for a chunk and cuFFT's work area. The tables that cuFFT keeps come on top.
  /// A chunk of about the size of the L2 cache is fastest.
  std::size_t budget_bytes = std::size_t{48} << 20U;
};

/// Throws UsageError, with the cause, unless the problem is within the limits and its budget is enough. This and the
/// next need no GPU.
void validate(const Problem& problem);
/// Of each transform: one length for `rows`, and the whole padded array for `padded`.
std::vector<std::uint64_t> transform_shape(const Problem& problem);

/// Allocates all its workspace when it is made, on the current device, and keeps nothing if that fails. It serves one
/// stream at a time.
class Filter {
 public:
  explicit Filter(const Problem& problem);
  Filter(Filter&& other) noexcept;
  Filter& operator=(Filter&& other) noexcept;
  ~Filter();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// Only enqueues. Both arrays are device memory of the problem's precision, and may be the same one.
  void apply(const float* input, float* output, CUstream_st* stream);
  void apply(const double* input, double* output, CUstream_st* stream);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::ramp
