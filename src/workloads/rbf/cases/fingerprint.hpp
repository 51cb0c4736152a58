#pragma once

#include <cstdint>
#include <cstring>

#include "gpuqual/random.hpp"
#include "gpuqual/rbf.hpp"

namespace gpuqual::rbf::testbed {

/// Computes a 64-bit hash of each point's stencil, with the same result on the host and the device.
struct Fingerprints {
  Stencils stencils;
  unsigned k = 0;
  unsigned terms = 0;

  /// One thread's share of a row's hash. The sum over `part` from 0 to `parts` - 1 is the same for any `parts`.
  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t share(std::uint64_t row, unsigned part, unsigned parts) const {
    const auto status = stencils.status[row];
    std::uint64_t sum = part == 0 ? random_bits(static_cast<std::uint64_t>(status), 0) : 0;
    for (auto j = part; j < k; j += parts) {
      const auto node = random_bits(static_cast<std::uint32_t>(stencils.neighbours[row * k + j]), 1 + j);
      sum += random_bits(node ^ bits_of(stencils.weights[row * k + j]), 0);
    }
    // The multipliers of a point that could not be solved are unspecified.
    if (status != Status::solved && status != Status::solved_again) return sum;
    for (auto term = part; term < terms; term += parts) {
      sum += random_bits(bits_of(stencils.multipliers[row * terms + term]), 1 + k + term);
    }
    return sum;
  }

 private:
  GPUQUAL_HOST_DEVICE static std::uint64_t bits_of(double value) {
    std::uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
  }
};

/// Enqueues a kernel that writes the fingerprints of the first `count` rows.
void write_fingerprints(const Fingerprints& of, std::uint64_t count, std::uint64_t* to, CUstream_st* stream);

}  // namespace gpuqual::rbf::testbed
