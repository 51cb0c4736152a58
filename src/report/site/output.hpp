#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gpuqual {

/// A large report never has all its text in memory at once. Several may be made at the same time.
struct OutputFile {
  std::string name;  ///< Within the report's directory.
  std::function<std::string()> text;
};

/// Makes the directory if need be. It replaces the files of an earlier report there, and removes those that this one
/// does not have and that are `outdated`. Throws UsageError, before it writes anything, if that would replace any other
/// file, and Error if it cannot write.
void write_output(const std::vector<OutputFile>& files, const std::filesystem::path& directory,
                  const std::function<bool(const std::filesystem::path&)>& outdated);

}  // namespace gpuqual
