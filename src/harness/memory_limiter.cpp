#include "harness/memory_limiter.hpp"

#include <algorithm>
#include <numeric>

#include "util/numeric.hpp"
#include "util/quantity.hpp"

namespace gpuqual {
namespace {

/// Pieces are bounded because a piece can only be freed whole, and the GPU then spends time clearing it.
constexpr std::uint64_t largest_piece_bytes = gibibyte;
/// The last piece is small because most adjustments are small. It also corrects for the other pieces' page tables.
constexpr std::uint64_t last_piece_bytes = 16 * mebibyte;

}  // namespace

MemoryLimiter::MemoryLimiter(Device& device) : device_(device) { leave_free(0); }

std::uint64_t MemoryLimiter::usable_bytes() const {
  const auto free_bytes = device_.free_bytes();
  return saturating_sub(free_bytes, unallocatable_bytes_);
}

std::uint64_t MemoryLimiter::held_bytes() const {
  return std::transform_reduce(pieces_.begin(), pieces_.end(), std::uint64_t{0}, std::plus(),
                               [](const Piece& piece) { return piece.bytes; });
}

void MemoryLimiter::leave_free(std::uint64_t bytes) {
  while (!pieces_.empty() && usable_bytes() < bytes) {
    freed_bytes_ += pieces_.back().bytes;
    pieces_.pop_back();
  }
  for (auto usable = usable_bytes(); usable > bytes; usable = usable_bytes()) {
    const auto surplus = usable - bytes;
    const auto piece =
        surplus > 2 * last_piece_bytes ? std::min(surplus - last_piece_bytes, largest_piece_bytes) : surplus;
    if (!hold_up_to(piece)) unallocatable_bytes_ = device_.free_bytes();
  }
}

void MemoryLimiter::raise_cap_during(std::uint64_t bytes, const std::function<void()>& step) {
  const auto usable = usable_bytes();
  leave_free(usable + bytes);
  step();
  leave_free(usable);
}

bool MemoryLimiter::hold_up_to(std::uint64_t bytes) {
  for (bytes = in_whole_granules(bytes);; bytes = in_whole_granules(bytes / 2)) {
    try {
      pieces_.push_back({.block = device_.device_space().allocate(bytes), .bytes = bytes});
      return true;
    } catch (const Error&) {
      if (bytes == granule_bytes) return false;
    }
  }
}

}  // namespace gpuqual
