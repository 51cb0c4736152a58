#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "gpuqual/errors.hpp"

struct gzFile_s;

namespace gpuqual {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() {
    if (is_open()) close(number_);
  }
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool is_open() const { return number_ >= 0; }

  /// Writes all the bytes. Returns false, with `errno` set, if it cannot.
  [[nodiscard]] bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const auto written = write(number_, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) return false;
      if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
  }

 private:
  int number_;
};

/// Reads a file or a pipe sequentially, and decompresses it if it is in gzip format. Throws UsageError on failure.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  /// Returns the number of bytes read, which is less than `space.size()` only at the end of the file.
  std::size_t read(std::span<char> space);
  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool compressed() const;

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  bool ended_ = false;
};

/// Reads a text file that a user wrote, and converts it to UTF-8 with "\n" line ends and no byte-order mark. Throws
/// UsageError if it cannot be read, is not text, or is larger than 64 MiB.
std::string read_text_file(const std::filesystem::path& file);

/// Calls `visit` with each trimmed line that is neither empty nor a comment, and its location, such as "issues.txt:7".
/// If `visit` throws UsageError, the location is added to the message. A "#" starts a comment only at the start of a
/// line, so that a line can contain text such as "owner/repo#12".
void for_each_line(std::string_view name, std::string_view text,
                   const std::function<void(std::string_view line, const std::string& place)>& visit);

/// Runs `action`. If it throws UsageError, puts `origin`, such as "sizes.txt:7: ", in front of the message.
template <class Action>
void at_origin(const std::string& origin, const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(origin + error.what());
  }
}

/// Creates a directory and any missing parents. Throws UsageError on failure.
void make_directory(const std::filesystem::path& directory);

/// Replaces a file atomically: readers see either all of `text` or the old contents. Throws Error on failure.
void write_atomically(const std::filesystem::path& file, std::string_view text);

}  // namespace gpuqual
