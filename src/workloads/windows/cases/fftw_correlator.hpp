#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The CPU baseline of a Correlator. Each thread takes a pair of windows from the pixels to the vector, so that they
/// stay in its cache.
class FftwCorrelator {
 public:
  /// Plans, and allocates all its arrays. Only one thread may plan with FFTW at a time.
  explicit FftwCorrelator(const Problem& problem);

  /// A bound on the memory that one allocates.
  static std::uint64_t work_bytes(const Problem& problem);

  /// Writes a vector for each origin. Everything is on the host.
  void correlate(const std::byte* first, const std::byte* second, std::span<const Origin> origins,
                 std::span<Vector> vectors);

 private:
  /// What one thread needs, in the problem's precision.
  using Lane = std::function<Vector(const std::byte* first, const std::byte* second, Origin origin)>;

  template <class Real>
  void add_lanes(const Problem& problem);

  Size window_;
  std::vector<Lane> lanes_;
};

}  // namespace gpuqual::windows
