#include "analysis/fit/id_edits.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "analysis/run_set/sizes.hpp"
#include "suite/id_parts.hpp"
#include "util/text.hpp"

namespace gpuqual::fit {
namespace {

/// Each option that counts members, and the trait that has its value.
constexpr std::array<std::pair<const char*, const char*>, 3> member_keys{
    {{"batch", "batch"}, {"count", "windows"}, {"points", "points"}}};

}  // namespace

std::vector<std::uint64_t> axes_in(std::string_view id) {
  for (auto& part : size_parts(id)) {
    if (!part.is_option) return std::move(part.axes);
  }
  return {};
}

std::string with_axes(std::string_view id, const std::vector<std::uint64_t>& axes) {
  const auto size = size_of(id);
  return fmt::format("{}{}{}", text_before(id, size), format_shape(axes), text_after(id, size));
}

std::string without_option(std::string_view id, std::string_view key) {
  auto parts = split_id(id);
  std::erase_if(parts, [&](const IdPart& part) { return part.key == key; });
  return join_id(parts);
}

std::string with_option(std::string_view id, std::string_view option) {
  return fmt::format("{}/{}", without_option(id, IdPart(option).key), option);
}

std::optional<Members> members_in(std::string_view id) {
  for (const auto& part : split_id(id)) {
    for (const auto& [key, trait] : member_keys) {
      if (part.key == key && part.value) return Members{.key = key, .count = parse_unsigned(*part.value).value_or(1)};
    }
  }
  return std::nullopt;
}

std::optional<Members> members_of(const Description& description) {
  if (auto named = members_in(description.id)) return named;
  for (const auto& [key, trait] : member_keys) {
    const auto found = description.traits.find(trait);
    if (found != description.traits.end())
      return Members{.key = key, .count = parse_unsigned(found->second).value_or(1)};
  }
  return std::nullopt;
}

}  // namespace gpuqual::fit
