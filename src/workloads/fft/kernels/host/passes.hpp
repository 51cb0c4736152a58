#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "gpuqual/staged.hpp"

namespace gpuqual::staged {

/// A slab is the part of an array that is on the GPU. One is uploaded while one is transformed and one is downloaded.
inline constexpr std::size_t slabs_in_flight = 3;

/// One trip of the data to the GPU and back.
///
/// To a pass, an array is `matrices` matrices of `rows` by `columns` items, and a slab is a strip of one matrix. With
/// one row, each item holds a transform of the last axes. With more, each column is a transform of one earlier axis.
struct Pass {
  Kind kind = Kind::c2c;
  std::vector<std::uint64_t> shape;  ///< The shape of each transform in the pass.
  std::uint64_t matrices = 1;
  std::uint64_t rows = 1;
  std::uint64_t columns = 1;
  std::size_t source_item_bytes = 0;
  std::size_t target_item_bytes = 0;
  bool reads_input = false;    ///< If false, the pass reads the output array.
  bool writes_output = false;  ///< If false, the pass writes the input array.
  std::uint64_t slab_columns = 1;

  /// The offset of the result within a slab. It is 0 if items keep their size, since they are transformed in place.
  [[nodiscard]] std::size_t target_offset_bytes() const;
  [[nodiscard]] std::size_t slab_bytes() const;
};

/// Returns the size of the smallest possible slab, which holds one line along the longest axis.
std::size_t least_slab_bytes(const Problem& problem);

/// Returns the fewest passes that slabs of this size allow, in the order in which they run.
std::vector<Pass> passes_of(const Problem& problem, std::size_t slab_bytes);

}  // namespace gpuqual::staged
