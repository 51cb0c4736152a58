#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpuqual/description.hpp"

// These functions edit an id through the syntax that all ids share. A family may reject the result.
namespace gpuqual::fit {

/// Returns the axes of the id's first size, or none if it has no size.
std::vector<std::uint64_t> axes_in(std::string_view id);
/// Replaces the id's first size, which must exist.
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
