#pragma once

#include <cstdint>

#include "harness/error_sums.hpp"

namespace gpuqual::fft {

/// What a pass over an array has seen.
struct Findings {
  std::uint64_t visited = 0;  ///< Elements.
  ErrorSums errors;
  IndexTally wrong;             ///< Elements with a scalar beyond the tolerance.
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
