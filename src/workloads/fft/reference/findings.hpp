#pragma once

#include <cstdint>

#include "harness/error_sums.hpp"

namespace gpuqual::fft {

/// The results of one reading pass over an array.
struct Findings {
  std::uint64_t visited = 0;  ///< The number of elements that the pass read.
  ErrorSums errors;
  IndexTally wrong;             ///< The elements whose error exceeds the tolerance.
  std::uint64_t unwritten = 0;  ///< The number of wrong elements that still hold the poison.
  std::uint64_t written = 0;    ///< The number of scalars that no longer hold their marker.

  GPUQUAL_HOST_DEVICE void merge(const Findings& other) {
    visited += other.visited;
    errors.merge(other.errors);
    wrong.merge(other.wrong);
    unwritten += other.unwritten;
    written += other.written;
  }
};

}  // namespace gpuqual::fft
