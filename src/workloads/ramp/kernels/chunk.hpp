#pragma once

#include <cstddef>
#include <cstdint>

#include "gpuqual/ramp.hpp"

namespace gpuqual::ramp {

/// The rows that one pair of plans transforms, and the padded array that holds them meanwhile.
struct Chunk {
  std::uint64_t planes = 1;
  std::uint64_t rows = 0;  ///< In each plane, as are the next.
  std::uint64_t padded_rows = 0;
  std::uint32_t width = 0;
  std::uint32_t length = 0;  ///< Of a padded row.

  [[nodiscard]] constexpr std::uint32_t frequencies() const { return length / 2 + 1; }
  [[nodiscard]] constexpr std::uint64_t all_rows() const { return planes * padded_rows; }
};

/// Of all projections.
std::uint64_t rows_of(const Problem& problem);

/// The whole array for `padded`. For `rows`, as many as fit in so many bytes with their spectra, and at least one.
Chunk chunk_of(const Problem& problem, std::size_t arrays_bytes);

/// Of the padded rows and their spectra.
std::size_t array_bytes(const Chunk& chunk, Precision precision);

}  // namespace gpuqual::ramp
