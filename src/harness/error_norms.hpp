#pragma once

#include <cstdint>
#include <functional>

#include "gpuqual/buffer.hpp"
#include "harness/error_sums.hpp"
#include "harness/rows.hpp"

namespace gpuqual {

/// An output is copied to the host in chunks of this size, so that no full second copy is needed.
inline constexpr std::uint64_t comparison_chunk_bytes = std::uint64_t{32} << 20U;

/// A host copy of an output's scalars with indices in [first, end). A chunk never splits a complex number.
template <class Real>
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  Rows rows;
  std::uint64_t first_offset = 0;
  const Real* values = nullptr;

  [[nodiscard]] Real at(std::uint64_t index) const { return values[rows.offset(index) - first_offset]; }
};

/// Calls `visit` for each chunk of `output`, an array of `Real`, in order.
template <class Real>
void for_each_chunk(const Buffer& output, const Rows& rows, const std::function<void(const Chunk<Real>&)>& visit);

/// Compares every scalar of `output`, an array of `Real`, with `reference`. The two may differ in pitch.
template <class Real, class Exact>
ErrorNorms measure_error(const Buffer& output, const Rows& output_rows, const Exact* reference,
                         const Rows& reference_rows);

}  // namespace gpuqual
