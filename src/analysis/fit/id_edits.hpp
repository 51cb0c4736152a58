#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// These functions edit an id through the syntax that all ids share. A family may reject the result.
namespace gpuqual::fit {

/// Returns the axes of the id's first size, or none if it has no size.
std::vector<std::uint64_t> axes_in(std::string_view id);
/// Replaces the id's first size, which must exist.
std::string with_axes(std::string_view id, const std::vector<std::uint64_t>& axes);

std::string without_option(std::string_view id, std::string_view key);
/// Adds a flag or `key=value`, in place of any option with the same key.
std::string with_option(std::string_view id, std::string_view option);

}  // namespace gpuqual::fit
