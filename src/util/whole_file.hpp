#pragma once

#include <filesystem>
#include <string_view>

namespace gpuqual {

/// And those above it. Throws UsageError if it cannot.
void make_directory(const std::filesystem::path& directory);

/// Readers see all of `text`, or the file as it was. Throws Error if it cannot be written.
void write_whole(const std::filesystem::path& file, std::string_view text);

}  // namespace gpuqual
