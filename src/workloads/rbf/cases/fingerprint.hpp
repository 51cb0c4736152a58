#pragma once

#include <cstdint>
#include <cstring>

#include "gpuqual/random.hpp"
#include "gpuqual/rbf.hpp"

namespace gpuqual::rbf::testbed {

/// 64 bits for each row of some stencils, which agree on the host and the device.
struct Fingerprints {
  Stencils stencils;
  unsigned k = 0;
  unsigned terms = 0;

  /// The fingerprint is the sum of this over `part` from 0 up to `parts`, however many those are.
  [[nodiscard]] GPUQUAL_HOST_DEVICE std::uint64_t share(std::uint64_t row, unsigned part, unsigned parts) const {
    const auto status = stencils.status[row];
    std::uint64_t sum = part == 0 ? random_bits(static_cast<std::uint64_t>(status), 0) : 0;
    for (auto j = part; j < k; j += parts) {
      const auto node = random_bits(static_cast<std::uint32_t>(stencils.neighbours[row * k + j]), 1 + j);
      sum += random_bits(node ^ bits_of(stencils.weights[row * k + j]), 0);
    }
    // The library promises nothing of the multipliers of a point that it could not solve.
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
