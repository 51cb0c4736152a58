#pragma once

#include <cstddef>
#include <vector>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// Extracts windows on the CPU, one for each call. Threads may share it. `Real` must match the problem's precision.
class CpuExtractor {
 public:
  explicit CpuExtractor(const Problem& problem);

  /// Copies one window, and then removes its mean and tapers it if the problem asks for that.
  template <class Real>
  void extract(const std::byte* image, Origin origin, Real* window) const;

  /// Does what `extract` does, and returns true if the window is blank, as `Status::blank` defines it.
  template <class Real>
  bool extract_and_check_blank(const std::byte* image, Origin origin, Real* window) const;

 private:
  template <class Real>
  void preprocess(Real* window) const;

  Problem problem_;
  std::vector<double> taper_;
  std::vector<float> single_taper_;
};

}  // namespace gpuqual::windows
