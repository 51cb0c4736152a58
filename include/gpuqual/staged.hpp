#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "gpuqual/errors.hpp"
#include "gpuqual/precision.hpp"

/// 2D and 3D transforms of host arrays that are too large for the GPU. docs/staged.md is the guide.
///
/// A problem or an argument that cannot be used throws UsageError, and a call that fails throws Error.
namespace gpuqual::staged {

enum class Kind : std::uint8_t { c2c, r2c, c2r };
using gpuqual::Precision;  // This library accepts f32 and f64.

/// Arrays have the default layout of cuFFT and FFTW, and nothing is normalised.
struct Problem {
  Kind kind = Kind::c2c;
  Precision precision = Precision::f32;
  std::vector<std::uint64_t> shape;  ///< Slowest axis first; of the real array, if there is one.
  std::uint64_t batch = 1;
  bool inplace = false;  ///< Real rows are then padded to the length of their spectrum.
  bool inverse = false;  ///< For c2c alone.
  /// Of device memory, for the slabs and cuFFT's work area. The tables that cuFFT keeps for a plan come on top.
  std::size_t budget_bytes = std::size_t{256} << 20U;
};

/// Throws UsageError, with the cause, unless the problem is within the limits and its budget is enough. This and the
/// next need no GPU.
void validate(const Problem& problem);
/// It grows with the longest axis, and not with the whole array.
std::size_t least_budget_bytes(const Problem& problem);

/// Allocates all its device memory when it is made, on the current device. It serves one thread at a time.
class Transform {
 public:
  explicit Transform(const Problem& problem);
  Transform(Transform&& other) noexcept;
  Transform& operator=(Transform&& other) noexcept;
  ~Transform();

  [[nodiscard]] std::size_t workspace_bytes() const;
  /// How many times the data crosses to the GPU and back.
  [[nodiscard]] int passes() const;

  /// Returns when the output is complete. Both arrays are on the host, and are the same one if the problem is in
  /// place. A pinned array is copied directly, and any other through pinned buffers. c2r destroys its input.
  void execute(void* input, void* output);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuqual::staged
