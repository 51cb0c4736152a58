#pragma once

#include <cstdint>
#include <limits>

#ifdef __CUDACC__
#define GPUQUAL_HOST_DEVICE __host__ __device__
#else
#define GPUQUAL_HOST_DEVICE
#endif

namespace gpuqual {

using Seed = std::uint64_t;

/// Returns word `index` of the SplitMix64 sequence that starts at `seed`. No word depends on the one before, so host
/// and device threads can each generate any part of an input and get the same values.
GPUQUAL_HOST_DEVICE constexpr std::uint64_t random_bits(Seed seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

/// Returns a `float` or `double` that is uniform on [-1, 1). No step rounds, so every compiler gives the same value.
template <class Real>
GPUQUAL_HOST_DEVICE constexpr Real noise(Seed seed, std::uint64_t index) {
  constexpr unsigned digits = std::numeric_limits<Real>::digits;
  constexpr std::int64_t half_range = std::int64_t{1} << (digits - 1);
  const auto whole = static_cast<std::int64_t>(random_bits(seed, index) >> (64 - digits));
  return static_cast<Real>(whole - half_range) / static_cast<Real>(half_range);
}

}  // namespace gpuqual
