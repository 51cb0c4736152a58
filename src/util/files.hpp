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

  /// False, with `errno` set, unless every byte was written.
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

/// A file that a person saved, as UTF-8 with "\n" line ends and no byte-order mark. Throws UsageError if it cannot be
/// read, is not text, or is larger than 64 MiB.
std::string read_text_file(const std::filesystem::path& file);

/// Visits each line that is neither blank nor a comment, trimmed, with its place as in "issues.txt:7". That place goes
/// before the message of a UsageError. Only whole lines are comments, since text such as "owner/repo#12" holds the
/// sign.
void for_each_line(std::string_view name, std::string_view text,
                   const std::function<void(std::string_view line, const std::string& place)>& visit);

/// Puts `origin`, such as "sizes.txt:7: ", before the message of a UsageError that `action` throws.
template <class Action>
void at_origin(const std::string& origin, const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    throw UsageError(origin + error.what());
  }
}

/// And those above it. Throws UsageError if it cannot.
void make_directory(const std::filesystem::path& directory);

/// Readers see all of `text`, or the file as it was. Throws Error if it cannot be written.
void write_whole(const std::filesystem::path& file, std::string_view text);

}  // namespace gpuqual
