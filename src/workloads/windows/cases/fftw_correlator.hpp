#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// The CPU baseline for Correlator. Each thread runs all stages on one pair of windows at a time, so that the pair
/// stays in its cache.
class FftwCorrelator {
 public:
  /// Creates the plans and allocates all arrays. Only one thread may plan with FFTW at a time.
  explicit FftwCorrelator(const Problem& problem);

  /// An upper bound on the memory that an FftwCorrelator allocates.
  static std::uint64_t work_bytes(const Problem& problem);

  /// Writes a vector for each origin. All arrays are in host memory.
  void correlate(const std::byte* first, const std::byte* second, std::span<const Origin> origins,
                 std::span<Vector> vectors);

 private:
  /// Correlates one pair of windows. Each thread has one such function, which owns its plans and arrays.
  using PairCorrelator = std::function<Vector(const std::byte* first, const std::byte* second, Origin origin)>;

  template <class Real>
  void add_threads(const Problem& problem);

  Size window_;
  std::vector<PairCorrelator> threads_;
};

}  // namespace gpuqual::windows
