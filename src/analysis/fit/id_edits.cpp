#include "analysis/fit/id_edits.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/run_set/sizes.hpp"
#include "suite/id_parts.hpp"
#include "util/text.hpp"

namespace gpuqual::fit {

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

}  // namespace gpuqual::fit
