#pragma once

#include <cstdint>

#include "harness/error_sums.hpp"

namespace gpuqual::fft {

/// The size of a set of indices, and its smallest and largest members.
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

/// The results of one reading pass over an array.
struct Findings {
  std::uint64_t visited = 0;  ///< The number of elements that the pass read.
  ErrorSums errors;
  Tally wrong;                  ///< The elements whose error exceeds the tolerance.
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
