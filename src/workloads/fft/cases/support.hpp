#pragma once

#include <string_view>

#include "util/primes.hpp"
#include "workloads/fft/cases/request.hpp"

namespace gpuqual::fft {

/// Why cuFFT's documentation rules the request out. Empty if it does not.
std::string_view why_unsupported(const Request& request);

/// True if the documentation promises callbacks at this size. At other sizes, some versions plan them and others
/// refuse.
inline bool has_callbacks_at_size(const Transform& transform) {
  return transform.largest_prime_factor() < largest_radix;
}

/// Whether every argument of its plan is an `int`.
bool fits_32_bit_planner(const Transform& transform);

}  // namespace gpuqual::fft
