#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gpuqual {

/// A file whose text is generated on demand, so a large report is never all in memory. `text` runs on any thread.
struct OutputFile {
  std::string name;  ///< The path relative to the report's directory.
  std::function<std::string()> text;
};

/// Writes the files into `directory`, creating it if needed. It replaces the files of an earlier report, and removes
/// the remaining ones for which `outdated` is true. Throws UsageError, before writing anything, if it would replace a
/// file that is not from a report, and Error if it cannot write.
void write_output(const std::vector<OutputFile>& files, const std::filesystem::path& directory,
                  const std::function<bool(const std::filesystem::path&)>& outdated);

}  // namespace gpuqual
