#pragma once

#include <cstdint>

#include "workloads/fft/reference/number.hpp"

namespace gpuqual::fft {

/// A seeded Golay sequence: powers of i that look like noise, and whose transform is flat, at any length. Element n is
/// the product of a chosen power of i for each bit that is set in n, and of -1 for each two neighbouring bits that are.
///
/// A sum over n therefore factorises by bits, and any one bin of the transform takes only log2(length) steps.
class Golay {
 public:
  /// An odd power for the lowest bit keeps zeros out of the shortest transforms.
  explicit Golay(Seed seed) : ones_(random_bits(seed, 0) | 1U), twos_(random_bits(seed, 1)) {}

  /// Returns the power of i that element `n` equals.
  [[nodiscard]] GPUQUAL_HOST_DEVICE unsigned quarters(std::uint64_t n) const {
    return set_bits(n & ones_) + 2 * (set_bits(n & twos_) + set_bits(n & n >> 1U));
  }

  /// Sums of element n times z^n, after the steps for the lowest j bits.
  struct Sums {
    Number below_clear{1, 0};  ///< The sum over n < 2^j, for an index whose bit j is clear.
    Number below_set{1, 0};    ///< The same sum if bit j is set, which negates its upper half.
    Number within{0, 0};       ///< The sum over n < length mod 2^j, with the length's bit j. It ends as the total.
  };

  /// `power` is z^(2^bit).
  GPUQUAL_HOST_DEVICE void step(Sums& sums, unsigned bit, Number power, std::uint64_t length) const {
    const auto factor = power.rotated(static_cast<unsigned>((ones_ >> bit & 1U) | (twos_ >> bit & 1U) << 1U));
    if ((length >> bit & 1U) != 0) {
      sums.within = sums.below_clear + (factor * sums.within).rotated(static_cast<unsigned>(length >> bit & 2U));
    }
    const auto upper = factor * sums.below_set;
    sums.below_set = sums.below_clear - upper;
    sums.below_clear = sums.below_clear + upper;
  }

 private:
  GPUQUAL_HOST_DEVICE static unsigned set_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
    return static_cast<unsigned>(__popcll(word));
#else
    return static_cast<unsigned>(__builtin_popcountll(word));
#endif
  }

  std::uint64_t ones_;
  std::uint64_t twos_;
};

}  // namespace gpuqual::fft
