#include "suite/id_parts.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "util/text.hpp"

namespace gpuqual {

IdPart::IdPart(std::string_view part) : text(part), key(part.substr(0, part.find('='))) {
  if (key.size() < part.size()) value = part.substr(key.size() + 1);
}

std::vector<IdPart> split_id(std::string_view id) {
  std::vector<IdPart> parts;
  for (std::size_t at = 0; at <= id.size(); at += parts.back().text.size() + 1) {
    parts.emplace_back(id.substr(at, id.find('/', at) - at));
  }
  return parts;
}

std::string join_id(const std::vector<IdPart>& parts) {
  std::string id;
  for (const auto& part : parts) id.append(&part == parts.data() ? "" : "/").append(part.text);
  return id;
}

std::vector<std::uint64_t> parse_shape(std::string_view text) {
  std::vector<std::uint64_t> axes;
  // Reports call this on every part of up to a million ids, and most parts are words.
  if (text.find_first_not_of("0123456789x") != std::string_view::npos) return axes;
  for (const auto& digits : split(text, 'x')) {
    const auto axis = parse_unsigned(digits);
    if (!axis) return {};
    axes.push_back(*axis);
  }
  return axes;
}

std::string_view size_of(std::string_view id) {
  for (const auto& part : split_id(id)) {
    if (!parse_shape(part.text).empty()) return part.text;
  }
  return {};
}

std::string format_shape(const std::vector<std::uint64_t>& axes) { return fmt::format("{}", fmt::join(axes, "x")); }

std::optional<std::uint64_t> count_in(std::string_view id, std::string_view key) {
  for (const auto& part : split_id(id)) {
    if (part.key == key && part.value) return parse_unsigned(*part.value).value_or(1);
  }
  return std::nullopt;
}

bool are_neighbours(const std::vector<std::uint64_t>& axes, const std::vector<std::uint64_t>& other_axes) {
  return std::ranges::equal(axes, other_axes, [](std::uint64_t one, std::uint64_t other) {
    const auto [low, high] = std::minmax(one, other);
    return high - low <= high / neighbour_parts;
  });
}

}  // namespace gpuqual
