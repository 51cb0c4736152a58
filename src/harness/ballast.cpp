#include "harness/ballast.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/quantity.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

/// A piece goes back whole, and the card then spends time on clearing it.
constexpr std::uint64_t largest_piece_bytes = gibibyte;
/// The last piece is small, since most changes are. It also makes up for what the others' page tables took.
constexpr std::uint64_t last_piece_bytes = 16 * mebibyte;
/// The driver counts a few granules as free that it never hands out.
constexpr std::uint64_t dregs_bytes = 8 * granule_bytes;

}  // namespace

void Ballast::leave_free(std::uint64_t bytes) {
  while (!pieces_.empty() && device_.free_bytes() < bytes) {
    freed_bytes_ += pieces_.back().bytes;
    pieces_.pop_back();
  }
  for (auto free = device_.free_bytes(); free > bytes; free = device_.free_bytes()) {
    const auto surplus = free - bytes;
    if (hold_up_to(surplus > 2 * last_piece_bytes ? std::min(surplus - last_piece_bytes, largest_piece_bytes)
                                                  : surplus))
      continue;
    if (free <= dregs_bytes) return;
    throw Error(
        fmt::format("--memory cannot hold the rest of the card: {} is free, and the driver hands out none of it",
                    format_bytes(free)));
  }
}

void Ballast::lend(std::uint64_t bytes, const std::function<void()>& step) {
  const auto free = device_.free_bytes();
  leave_free(free + bytes);
  step();
  leave_free(free);
}

bool Ballast::hold_up_to(std::uint64_t bytes) {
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
