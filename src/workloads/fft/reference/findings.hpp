#pragma once

#include <cstdint>

#include "harness/error_sums.hpp"

namespace gpuqual::fft {

/// Of a set of indices.
struct Tally {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  GPUQUAL_HOST_DEVICE void add(std::uint64_t index) { merge({1, index, index}); }
  GPUQUAL_HOST_DEVICE void merge(const Tally& other) {
    if (other.count == 0) return;
    if (count == 0 || other.first < first) first = other.first;
    if (count == 0 || other.last > last) last = other.last;
    count += other.count;
  }
};

/// What a pass over an array has seen.
struct Findings {
  std::uint64_t visited = 0;  ///< Elements.
  ErrorSums errors;
  Tally wrong;                  ///< Elements with a scalar beyond the tolerance.
  std::uint64_t unwritten = 0;  ///< Those of them that are still poisoned.
  std::uint64_t written = 0;    ///< Scalars that are no longer blank.

  GPUQUAL_HOST_DEVICE void merge(const Findings& other) {
    visited += other.visited;
    errors.merge(other.errors);
    wrong.merge(other.wrong);
    unwritten += other.unwritten;
    written += other.written;
  }
};

}  // namespace gpuqual::fft
