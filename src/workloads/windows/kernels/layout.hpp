#pragma once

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

inline std::uint64_t usual_count_of(const Problem& problem) {
  return problem.usual_count != 0 ? problem.usual_count : grid_of(problem).area();
}

/// Whether a window can give a vector. Of a pair's two, the later in this order decides.
enum class Content : std::uint8_t { usable, not_finite, blank };

/// Windows to correlate, and where their vectors go.
struct Pairs {
  const void* first_image = nullptr;
  const void* second_image = nullptr;
  Selection selection;
  Vector* vectors = nullptr;
};

}  // namespace gpuqual::windows
