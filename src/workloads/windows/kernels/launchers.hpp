#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "gpuqual/windows.hpp"

namespace gpuqual::windows {

/// All that a kernel needs to cut windows from an image.
struct Layout {
  Pixel pixel = Pixel::u8;
  Size image;
  std::uint32_t pitch_bytes = 0;
  Size window;
  Size step;
  Size grid;
  Outside outside = Outside::zero;
  bool remove_mean = false;
  const void* taper = nullptr;  ///< `taper_table` on the GPU in the problem's precision, or null.
};

/// Whether a window can give a vector. Of a pair's two, the later in this order decides.
enum class Content : std::uint8_t { usable, not_finite, blank };

/// Windows to correlate, and where their vectors go.
struct Pairs {
  const void* first_image = nullptr;
  const void* second_image = nullptr;
  Selection selection;
  Vector* vectors = nullptr;
};

/// For `float` and `double`, and at least one window. Unless `contents` is null, it gets that of each
/// window, and those that are not usable are written as zeros.
template <class Real>
cudaError_t extract_windows(const Layout& layout, const void* image, const Selection& selection, Real* windows,
                            Content* contents, cudaStream_t stream);

/// In one launch, which then takes some milliseconds on an H100.
inline constexpr std::uint64_t most_fused_windows = 1 << 18;

/// For a problem that `can_fuse`, and at least one window.
cudaError_t correlate_fused(const Layout& layout, const Pairs& pairs, cudaStream_t stream);

/// Makes each of the complex numbers of `second` conj(first) * second * scale.
template <class Real>
cudaError_t multiply_spectra(const Real* first, Real* second, std::uint64_t count, Real scale, cudaStream_t stream);

/// Each plane starts with a shift of zero.
template <class Real>
cudaError_t find_peaks(const Real* planes, Size window, std::uint64_t count, const Content* first,
                       const Content* second, Vector* vectors, cudaStream_t stream);

}  // namespace gpuqual::windows
