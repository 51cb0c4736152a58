#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Where an id spells a size. This needs only the syntax that all ids share, and no knowledge of a family.
namespace gpuqual {

/// A part of an id such as "512x512", or the value of one such as "batch=4096".
struct SizePart {
  std::string series;  ///< The same for all the ids that differ from this one in that part alone.
  std::vector<std::uint64_t> axes;
  bool is_option = false;
};

std::vector<SizePart> size_parts(std::string_view id);

/// Two cases are neighbours if their ids differ only in one size, and by at most an eighth on each of its axes.
inline constexpr std::uint64_t neighbour_parts = 8;
bool are_neighbours(const std::vector<std::uint64_t>& axes, const std::vector<std::uint64_t>& other_axes);

/// What comes before the first size, such as "fft/c2c/f32"; the whole id if it has none.
std::string_view form_of(std::string_view id);
/// That size, such as "512x512"; empty if it has none.
std::string_view size_of(std::string_view id);
/// The value of `impl`; empty for the default.
std::string_view implementation_of(std::string_view id);
std::string_view without_implementation(std::string_view id);

}  // namespace gpuqual
