#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpuqual/windows.hpp"
#include "workloads/fft/reference/fftw.hpp"

namespace gpuqual::windows {

/// What FFTW measured about the two transforms. Where it is empty, FFTW estimates.
struct Wisdom {
  std::string forward;
  std::string inverse;
};

/// The forward transform of both windows of a pair, as a batch of two.
fft::Transform pair_transform(Size window, Precision precision);

/// An upper bound on the memory of that many PairTransforms objects, including FFTW's own.
std::uint64_t pair_transforms_bytes(Size window, Precision precision, std::uint64_t objects);

/// FFTW's unnormalised transforms of one pair of windows, with their arrays. Only one thread may make one at a time.
template <class Real>
class PairTransforms {
 public:
  explicit PairTransforms(Size window, const Wisdom& wisdom = {});

  static Wisdom measure(Size window, double time_limit_s);

  /// `image` is 0 or 1.
  [[nodiscard]] std::span<Real> window(std::size_t image) const { return half(windows_, image); }
  /// Real and imaginary parts alternate.
  [[nodiscard]] std::span<Real> spectrum(std::size_t image) const { return half(spectra_, image); }

  /// From both windows to their spectra.
  void forward() const { forward_.execute(); }
  /// From spectrum 0, which it destroys, to window 0.
  void inverse() const { inverse_.execute(); }

 private:
  static fft::Transform forward_of(Size window) { return pair_transform(window, PrecisionOf<Real>::value); }
  static std::span<Real> half(std::span<Real> both, std::size_t image) {
    return both.subspan(image * (both.size() / 2), both.size() / 2);
  }

  std::vector<Real> storage_;
  std::span<Real> windows_;
  std::span<Real> spectra_;
  fft::FftwPlan<Real> forward_;
  fft::FftwPlan<Real> inverse_;
};

/// How many windows are worth correlating at once. FFTW gives a large window threads of its own.
std::size_t lanes_for(Size window, std::uint64_t count);

/// Calls `work(lane, index)` for each index below `count`, with a thread for each lane. `work` must not throw.
void share_windows(std::size_t lanes, std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace gpuqual::windows
