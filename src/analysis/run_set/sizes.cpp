#include "analysis/run_set/sizes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view implementation_key = "/impl=";

/// Parses a size such as "512x512". Returns no axes for any other text.
std::vector<std::uint64_t> axes_of(std::string_view text) {
  std::vector<std::uint64_t> axes;
  if (text.find_first_not_of("0123456789x") != npos) return axes;
  for (const auto& piece : split(text, 'x')) {
    const auto number = parse_unsigned(piece);
    if (!number) return {};
    axes.push_back(*number);
  }
  return axes;
}

/// Splits an id at its slashes. The parts point into `id`.
std::vector<std::string_view> parts_of(std::string_view id) {
  std::vector<std::string_view> parts;
  for (std::size_t at = 0; at <= id.size(); at += parts.back().size() + 1)
    parts.push_back(id.substr(at, id.find('/', at) - at));
  return parts;
}

std::size_t offset_in(std::string_view id, std::string_view part) {
  return static_cast<std::size_t>(part.data() - id.data());
}

}  // namespace

std::vector<SizePart> size_parts(std::string_view id) {
  std::vector<SizePart> found;
  for (const auto part : parts_of(id)) {
    const auto equals = part.find('=');
    const auto value = equals == npos ? part : part.substr(equals + 1);
    auto axes = axes_of(value);
    if (axes.empty()) continue;
    const auto at = offset_in(id, value);
    auto series = fmt::format("{}*{}{}", id.substr(0, at), axes.size(), id.substr(at + value.size()));
    found.push_back({.series = std::move(series), .axes = std::move(axes), .is_option = equals != npos});
  }
  return found;
}

bool are_neighbours(const std::vector<std::uint64_t>& axes, const std::vector<std::uint64_t>& other_axes) {
  return std::ranges::equal(axes, other_axes, [](std::uint64_t one, std::uint64_t other) {
    const auto [low, high] = std::minmax(one, other);
    return high - low <= high / neighbour_parts;
  });
}

std::string_view size_of(std::string_view id) {
  for (const auto part : parts_of(id)) {
    if (!axes_of(part).empty()) return part;
  }
  return {};
}

std::string_view form_of(std::string_view id) {
  const auto size = size_of(id);
  return size.empty() || size.data() == id.data() ? id : id.substr(0, offset_in(id, size) - 1);
}

std::string_view implementation_of(std::string_view id) {
  const auto at = id.rfind(implementation_key);
  return at == npos ? std::string_view() : id.substr(at + implementation_key.size());
}

std::string_view without_implementation(std::string_view id) { return id.substr(0, id.rfind(implementation_key)); }

}  // namespace gpuqual
