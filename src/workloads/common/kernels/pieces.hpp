#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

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

/// Makes `Plans(problem, piece_bytes)` with ever smaller pieces, until its `device_bytes()` fit the budget or the
/// pieces are down to `min_piece_bytes`. The size of cuFFT's work area is known only after planning, so it has to be
/// tried.
template <class Plans>
std::unique_ptr<Plans> plan_within_budget(const auto& problem, std::size_t budget_bytes, std::size_t piece_bytes,
                                          std::size_t min_piece_bytes) {
  while (true) {
    auto plans = std::make_unique<Plans>(problem, piece_bytes);
    if (plans->device_bytes() <= budget_bytes || piece_bytes == min_piece_bytes) return plans;
    piece_bytes = std::max(std::min(piece_bytes, plans->piece_bytes()) / 2, min_piece_bytes);
  }
}

}  // namespace gpuqual
