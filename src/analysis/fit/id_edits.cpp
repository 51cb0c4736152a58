#include "analysis/fit/id_edits.hpp"

#include <fmt/ranges.h>

#include <array>
#include <utility>

#include "analysis/run_set/sizes.hpp"
#include "suite/id_option.hpp"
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
  const auto form = form_of(id);
  return fmt::format("{}/{}{}", form, fmt::join(axes, "x"), id.substr(form.size() + 1 + size_of(id).size()));
}

std::string without_option(std::string_view id, std::string_view key) {
  auto parts = split(id, '/');
  std::erase_if(parts, [&](const std::string& part) { return key_of(part) == key; });
  return fmt::format("{}", fmt::join(parts, "/"));
}

std::string with_option(std::string_view id, std::string_view option) {
  return fmt::format("{}/{}", without_option(id, key_of(option)), option);
}

std::optional<Members> members_in(std::string_view id) {
  for (const auto& part : split(id, '/')) {
    for (const auto& [key, trait] : member_keys) {
      if (key_of(part) == key && part != key) {
        return Members{.key = key, .count = parse_unsigned(part.substr(part.find('=') + 1)).value_or(1)};
      }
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
