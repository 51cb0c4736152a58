#pragma once

#include <cstddef>
#include <cstdint>

#include "gpuqual/ramp.hpp"

namespace gpuqual::ramp {

/// The rows that are transformed together, and the shape of the padded array that holds them.
struct Chunk {
  std::uint64_t planes = 1;
  std::uint64_t rows = 0;  ///< The number of rows in each plane. `padded_rows` also counts one plane.
  std::uint64_t padded_rows = 0;
  std::uint32_t width = 0;
  std::uint32_t length = 0;  ///< The length of a padded row.

  [[nodiscard]] constexpr std::uint32_t frequencies() const { return length / 2 + 1; }
  [[nodiscard]] constexpr std::uint64_t all_rows() const { return planes * padded_rows; }
};

/// The total number of rows in all projections.
std::uint64_t rows_of(const Problem& problem);

/// For `padded`, the chunk is the whole array. For `rows`, it has as many rows as fit in `arrays_bytes` together with
/// their spectra, and at least one.
Chunk chunk_of(const Problem& problem, std::size_t arrays_bytes);

/// The size of a chunk's padded rows and their spectra.
std::size_t array_bytes(const Chunk& chunk, Precision precision);

}  // namespace gpuqual::ramp
