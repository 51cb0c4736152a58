#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpuqual/errors.hpp"
#include "gpuqual/precision.hpp"

/// 2D and 3D transforms of host arrays that are too large for the GPU. docs/kernels.md is the guide.
///
/// Functions throw UsageError for an invalid problem or argument, and Error if a CUDA or cuFFT call fails.
namespace gpuqual::staged {

enum class Kind : std::uint8_t { c2c, r2c, c2r };
using gpuqual::Precision;  // This library accepts f32 and f64.

/// Arrays have the default layout of cuFFT and FFTW, and nothing is normalised.
struct Problem {
  Kind kind = Kind::c2c;
  Precision precision = Precision::f32;
  std::vector<std::uint64_t> shape;  ///< Slowest axis first. For r2c and c2r, this is the shape of the real array.
  std::uint64_t batch = 1;
  bool inplace = false;  ///< In place, real rows are padded to the length of their spectrum.
  bool inverse = false;  ///< Only c2c may set this.
  /// Limits the GPU memory for the data in flight and cuFFT's work area. cuFFT's tables for each plan are extra.
  std::size_t budget_bytes = std::size_t{256} << 20U;
};

/// Throws UsageError unless the problem is within the limits and its budget is enough. It needs no GPU.
void validate(const Problem& problem);
/// Returns the smallest valid budget, which grows with the longest axis and not with the whole array. It needs no GPU.
std::size_t least_budget_bytes(const Problem& problem);

/// The constructor allocates all GPU memory, on the current device. Only one thread at a time may use an object.
class Transform {
 public:
  explicit Transform(const Problem& problem);
  Transform(Transform&& other) noexcept;
  Transform& operator=(Transform&& other) noexcept;
  ~Transform();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// How many times the data crosses to the GPU and back.
  [[nodiscard]] int passes() const;

  /// Returns when the output is complete. Both arrays are on the host, and must be the same if the problem is in
  /// place. A pinned array is copied directly, and any other through pinned buffers. c2r destroys its input.
  void execute(void* input, void* output);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::staged
