#pragma once

#include <memory>

#include "workloads/fft/reference/passes.hpp"
#include "workloads/fft/reference/reference.hpp"

namespace gpuqual::fft {

/// Fills the input of a transform and checks its output, in any layout and with either reference. Both buffers must be
/// poisoned before `fill`.
class Verifier {
 public:
  Verifier(Transform transform, Executor& executor);

  /// Fills the input and marks the output's gaps. `Method::fftw` multiplies the input by `scale`, a power of two.
  void fill(Seed seed, const Buffer& input, const Buffer& output, double scale = 1);
  /// Returns the checks "l2" and "max" over all elements, and "gaps_written" for an advanced layout.
  Verification verify(Seed seed, const Buffer& output, double scale = 1);
  /// Counts the scalars in the input's gaps that were overwritten. The transform must be out of place.
  std::uint64_t input_gaps_written(const Buffer& input) { return gaps_written(Side::input, input, Marker::poison); }

 private:
  /// Returns the side whose elements cover everything that the library may write in the output buffer.
  [[nodiscard]] Side writable_side() const;
  [[nodiscard]] View all_scalars(const Buffer& buffer) const;
  std::uint64_t gaps_written(Side side, const Buffer& buffer, Marker marker);
  Verification verify_by_fftw(Seed seed, const Buffer& output, double scale);
  Verification verify_by_closed_form(Seed seed, const Buffer& output);
  Findings read(const Reading& pass);

  Transform transform_;
  Executor& executor_;
  // The references are made on first use, so that a run which only times the case never pays for them.
  std::unique_ptr<Reference> reference_;
  std::unique_ptr<Reference> packed_reference_;
};

/// Returns how much a `Verifier` allocates through its executor, in addition to the arrays.
std::uint64_t packing_bytes(const Transform& transform);

}  // namespace gpuqual::fft
