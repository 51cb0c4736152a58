#pragma once

#include <cstdint>
#include <memory>

#include "gpuqual/buffer.hpp"
#include "gpuqual/random.hpp"
#include "gpuqual/verification.hpp"
#include "workloads/fft/reference/transform.hpp"

namespace gpuqual::fft {

/// Recomputes the whole transform with FFTW, in long double for f64 where that is affordable, and otherwise in double.
/// It keeps its plan from one seed to the next, since planning a large prime takes longer than running it. All
/// references share a cache of results, so they must all be used from one thread.
class Reference {
 public:
  virtual ~Reference() = default;

  /// Compares `output` with the transform of `Input(transform, seed)`, and returns the checks "l2" and "max", with a
  /// diagnosis if either fails. `output` has the default layout, and holds `float`s for a 16-bit transform.
  virtual Verification verify(const Buffer& output, Seed seed) = 0;
};

/// Above this many elements, f64 is checked in double: long double has no SIMD, and is several times slower.
inline constexpr std::uint64_t max_long_double_elements = std::uint64_t{1} << 24U;

std::unique_ptr<Reference> make_reference(const Transform& transform);
/// Returns an upper bound on the host memory that the reference needs.
std::uint64_t reference_bytes(const Transform& transform);

}  // namespace gpuqual::fft
