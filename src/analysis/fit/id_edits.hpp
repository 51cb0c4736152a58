#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/description.hpp"

// Other cases, made by the syntax that all ids share. A family may refuse any of them.
namespace gpuqual::fit {

/// Of the id's first size. Empty if it has none.
std::vector<std::uint64_t> axes_in(std::string_view id);
/// The id must have a size.
std::string with_axes(std::string_view id, const std::vector<std::uint64_t>& axes);

std::string without_option(std::string_view id, std::string_view key);
/// `option` is a flag or `key=value`, and replaces any other of that key.
std::string with_option(std::string_view id, std::string_view option);

/// How many independent pieces of work a case has, and the option that says so.
struct Members {
  std::string key;
  std::uint64_t count = 1;
};

/// Empty if the id names none.
std::optional<Members> members_in(std::string_view id);
/// Also where the id leaves them at their default.
std::optional<Members> members_of(const Description& description);

}  // namespace gpuqual::fit
