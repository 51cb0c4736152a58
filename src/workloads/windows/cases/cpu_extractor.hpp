#pragma once

#include <cstddef>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// Cuts windows on the CPU, one a call. Threads may share it. `Real` is the type of the problem's precision.
class CpuExtractor {
 public:
  explicit CpuExtractor(const Problem& problem);

  /// With the mean removed and the taper applied, as far as the problem asks for either.
  template <class Real>
  void extract(const std::byte* image, Origin origin, Real* window) const;

  /// The same, and returns whether the window is blank in the sense of `Status::blank`.
  template <class Real>
  bool cut(const std::byte* image, Origin origin, Real* window) const;

 private:
  template <class Real>
  void prepare(Real* window) const;

  Problem problem_;
  std::vector<double> taper_;
  std::vector<float> single_taper_;
};

}  // namespace gpuqual::windows
