#pragma once

#include <filesystem>
#include <string>

namespace gpuqual {

/// A file that a person saved, as UTF-8 with "\n" line ends and no byte-order mark. Throws UsageError if it cannot be
/// read, is not text, or is larger than 64 MiB.
std::string read_text_file(const std::filesystem::path& file);

}  // namespace gpuqual
