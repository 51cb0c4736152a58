#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

struct gzFile_s;

namespace gpuqual {

/// A file or a pipe, read from start to end, and unpacked if it is compressed with gzip. Throws UsageError if it cannot
/// be read.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// How many bytes it gave: fewer than `space` holds only at the end.
  std::size_t read(std::span<char> space);
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool compressed() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  bool ended_ = false;
};

}  // namespace gpuqual
