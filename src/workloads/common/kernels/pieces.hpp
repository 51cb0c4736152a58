#pragma once

#include <algorithm>
#include <cstdint>

namespace gpuqual {

/// Calls `work(first, count)` for consecutive pieces of [0, total), of at most `most` items each.
void for_each_piece(std::uint64_t total, std::uint64_t most, auto&& work) {
  for (std::uint64_t first = 0; first < total; first += most) work(first, std::min(most, total - first));
}

/// Returns the size, from 1 to `most`, that cuts `total` into the fewest pieces of nearly equal size. A cuFFT plan
/// always transforms a whole piece, so a short last piece would waste work.
inline std::uint64_t even_piece(std::uint64_t total, std::uint64_t most) {
  const auto pieces = (total - 1) / std::max<std::uint64_t>(most, 1) + 1;
  return (total - 1) / pieces + 1;
}

}  // namespace gpuqual
