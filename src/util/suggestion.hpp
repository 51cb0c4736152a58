#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// Counts the insertions, deletions, substitutions and swaps of adjacent bytes that turn `a` into `b`.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// Returns " Did you mean NAME?" for the names that `typed` most likely stands for, or "" if none is close. A name is
/// close if `typed` begins it, or differs from it in at most a third of its letters. Case and leading dashes are
/// ignored.
std::string did_you_mean(std::string_view typed, const std::vector<std::string>& names);

/// Like `did_you_mean`, for a word that may also be a mistyped path of a file in an existing directory.
std::string did_you_mean_name_or_file(const std::filesystem::path& typed, std::vector<std::string> names);

}  // namespace gpuqual
