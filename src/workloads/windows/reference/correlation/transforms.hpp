#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpuqual/windows.hpp"
#include "workloads/fft/reference/fftw.hpp"

namespace gpuqual::windows {

/// FFTW's wisdom (its measured plans) for the two transforms. An empty string makes FFTW estimate the plan.
struct Wisdom {
  std::string forward;
  std::string inverse;
};

/// The forward transform of both windows of a pair, as a batch of two.
fft::Transform pair_transform(Size window, Precision precision);

/// An upper bound on the memory of that many PairTransforms objects, including FFTW's own.
std::uint64_t pair_transforms_bytes(Size window, Precision precision, std::uint64_t objects);

/// Owns the arrays and the unnormalised FFTW transforms for one pair of windows. The constructor plans with FFTW, so
/// only one thread may run it at a time.
template <class Real>
class PairTransforms {
 public:
  explicit PairTransforms(Size window, const Wisdom& wisdom = {});

  static Wisdom measure(Size window, double time_limit_s);

  /// The window from image 0 or 1.
  [[nodiscard]] std::span<Real> window(std::size_t image) const { return half(windows_, image); }
  /// The half spectrum of that window, with real and imaginary parts interleaved.
  [[nodiscard]] std::span<Real> spectrum(std::size_t image) const { return half(spectra_, image); }

  /// Transforms both windows into their spectra.
  void forward() const { forward_.execute(); }
  /// Transforms spectrum 0 into window 0, and destroys the spectrum.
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

/// The number of threads over which to spread `count` windows. It is lower for large windows, which FFTW threads
/// itself.
std::size_t threads_for_windows(Size window, std::uint64_t count);

/// Calls `work(thread, index)` for each index below `count`, on `threads` threads. `work` must not throw.
void for_each_window(std::size_t threads, std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace gpuqual::windows
