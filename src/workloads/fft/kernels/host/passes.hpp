#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpuqual/staged.hpp"

namespace gpuqual::staged {

/// One is uploaded while one is transformed and one is downloaded.
inline constexpr std::size_t slabs_in_flight = 3;

/// One trip of the data to the GPU and back.
///
/// To a pass, an array is `matrices` matrices of `rows` by `columns` items, and a slab is a strip of one matrix. With
/// one row, each item holds a transform of the last axes. With more, each column is a transform of one earlier axis.
struct Pass {
  Kind kind = Kind::c2c;
  std::vector<std::uint64_t> shape;  ///< Of each transform.
  std::uint64_t matrices = 1;
  std::uint64_t rows = 1;
  std::uint64_t columns = 1;
  std::size_t source_item_bytes = 0;
  std::size_t target_item_bytes = 0;
  bool reads_input = false;    ///< Or else the output.
  bool writes_output = false;  ///< Or else the input.
  std::uint64_t slab_columns = 1;

  /// Where a slab's result starts. Items that keep their size are transformed in place.
  [[nodiscard]] std::size_t target_offset_bytes() const;
  [[nodiscard]] std::size_t slab_bytes() const;
};

/// The least that a slab can be: a line along the longest axis.
std::size_t least_slab_bytes(const Problem& problem);

/// As few as slabs of that size allow, in their order.
std::vector<Pass> passes_of(const Problem& problem, std::size_t slab_bytes);

}  // namespace gpuqual::staged
