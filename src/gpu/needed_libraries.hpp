#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpuqual {

/// The sonames that a shared library links (its DT_NEEDED entries), read without loading it. Empty if the file is not a
/// 64-bit ELF file.
std::vector<std::string> needed_libraries(const std::filesystem::path& file);

}  // namespace gpuqual
