#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The syntax that the ids of all families share. It accepts any text; CaseId validates an id by its family's rules.
namespace gpuqual {

/// The text between two slashes of an id: a word, a shape, a flag or `key=value`. The members are views into the id.
struct IdPart {
  explicit IdPart(std::string_view part);

  std::string_view text;
  std::string_view key;                   ///< The text before `=`, or all of it.
  std::optional<std::string_view> value;  ///< The text after `=`.
};

/// Splits an id at its slashes. Empty parts are kept, so there is at least one.
std::vector<IdPart> split_id(std::string_view id);
std::string join_id(const std::vector<IdPart>& parts);

/// Names without a dot are reserved for the built-in families, including those of later releases.
inline bool is_plugin_family(std::string_view name) { return name.find('.') != std::string_view::npos; }

/// The axes of a shape such as "512x256", or none if the text is not a shape.
std::vector<std::uint64_t> parse_shape(std::string_view text);
std::string format_shape(const std::vector<std::uint64_t>& axes);
/// Returns the id's first size, such as "512x512", or "" if it has none.
std::string_view size_of(std::string_view id);
/// Returns N if the id has the option `key=N`.
std::optional<std::uint64_t> count_in(std::string_view id, std::string_view key);
/// True for a length, a square or a cube.
inline bool has_equal_axes(const std::vector<std::uint64_t>& axes) {
  return !axes.empty() && std::ranges::count(axes, axes.front()) == std::ssize(axes);
}

/// Two cases are neighbours if their ids differ only in one size, and by at most an eighth on each of its axes.
inline constexpr std::uint64_t neighbour_parts = 8;
bool are_neighbours(const std::vector<std::uint64_t>& axes, const std::vector<std::uint64_t>& other_axes);

/// The text of `id` before and after `piece`, which must be a view into it.
inline std::string_view text_before(std::string_view id, std::string_view piece) { return {id.begin(), piece.begin()}; }
inline std::string_view text_after(std::string_view id, std::string_view piece) { return {piece.end(), id.end()}; }

}  // namespace gpuqual
