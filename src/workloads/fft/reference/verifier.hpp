#pragma once

#include <memory>

#include "workloads/fft/reference/passes.hpp"
#include "workloads/fft/reference/reference.hpp"

namespace gpuqual::fft {

/// Sets the input of a transform and judges its output, in any layout and by either method. Both buffers must have been
/// poisoned before the input is set.
class Verifier {
 public:
  Verifier(Transform transform, Executor& executor);

  /// Also marks the gaps of the output. `scale` is a power of two that the input is multiplied by. Only FFTW's method
  /// takes one.
  void fill(Seed seed, const Buffer& input, const Buffer& output, double scale = 1);
  /// The checks "l2" and "max" of every element, and "gaps_written" where the layout has gaps.
  Verification verify(Seed seed, const Buffer& output, double scale = 1);
  /// Out of place, how many scalars between the elements of the input have lost their poison.
  std::uint64_t input_gaps_written(const Buffer& input) { return gaps_written(Side::input, input, Blank::poison); }

 private:
  /// The side whose elements take all the room that the library may write in the output's buffer.
  [[nodiscard]] Side writable_side() const;
  [[nodiscard]] View all_scalars(const Buffer& buffer) const;
  std::uint64_t gaps_written(Side side, const Buffer& buffer, Blank blank);
  Verification verify_by_fftw(Seed seed, const Buffer& output, double scale);
  Verification verify_by_closed_form(Seed seed, const Buffer& output);
  Findings read(const Reading& pass);

  Transform transform_;
  Executor& executor_;
  // Made by the first verify that needs them, so that timing alone never pays for one.
  std::unique_ptr<Reference> reference_;
  std::unique_ptr<Reference> packed_reference_;
};

/// What an examiner allocates beside the arrays, where they lie.
std::uint64_t packing_bytes(const Transform& transform);

}  // namespace gpuqual::fft
