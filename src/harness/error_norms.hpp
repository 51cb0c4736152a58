#pragma once

#include <cstdint>
#include <functional>

#include "gpuqual/buffer.hpp"
#include "harness/error_sums.hpp"
#include "harness/rows.hpp"

namespace gpuqual {

/// An output crosses to the host in pieces of this size, so that no second copy of it is needed.
inline constexpr std::uint64_t comparison_chunk_bytes = std::uint64_t{32} << 20U;

/// The scalars of an output with indices from `first` up to `end`, on the host. It splits no complex number.
template <class Real>
struct Chunk {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  Rows rows;
  std::uint64_t first_offset = 0;
  const Real* values = nullptr;

  [[nodiscard]] Real at(std::uint64_t index) const { return values[rows.offset(index) - first_offset]; }
};

/// Visits all of `output`, an array of `Real`, in order.
template <class Real>
void for_each_chunk(const Buffer& output, const Rows& rows, const std::function<void(const Chunk<Real>&)>& visit);

/// Compares every scalar of `output`, an array of `Real`, with `reference`. The two may differ in pitch.
template <class Real, class Exact>
ErrorNorms measure_error(const Buffer& output, const Rows& output_rows, const Exact* reference,
                         const Rows& reference_rows);

}  // namespace gpuqual
