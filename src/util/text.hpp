#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// Splits at every separator, and keeps empty pieces.
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Replaces the no-break and thin spaces that word processors and spreadsheets write with ordinary spaces.
std::string with_plain_spaces(std::string_view text);
/// Returns nothing unless the text consists only of decimal digits and the value fits.
std::optional<std::uint64_t> parse_unsigned(std::string_view digits);

/// Formats a size for people to read, such as "16.0 GiB".
std::string format_bytes(std::uint64_t bytes);
/// Formats a count with its noun, such as "1 case" or "2 cases".
std::string counted(std::size_t count, std::string_view noun);
/// Removes the final full stop, so that a sentence can be embedded in another.
std::string as_clause(std::string_view sentence);
/// Quotes `word`, if necessary, so that a POSIX shell reads it as one unchanged argument.
std::string shell_quote(std::string_view word);
/// Replaces control characters and invalid UTF-8, which gives one line that is safe to send to a terminal.
std::string printable(std::string_view text);
/// Like `printable`, but also cuts the text to `most` bytes and "..." if it is longer.
std::string abridged(std::string_view text, std::size_t most = 120);

/// Reads a small file, such as one under /proc. Returns "" if it cannot be read.
std::string read_if_present(const std::filesystem::path& file);
/// Returns the value of an environment variable, or "" if it is unset.
std::string environment(const char* name);
/// Returns the message for the current value of `errno`.
std::string system_error_text();

/// Compares text, treating each run of digits as a number: version 9.2 sorts before 10.1, and size 64 before 512.
std::strong_ordering natural_order(std::string_view a, std::string_view b);

struct NaturalLess {
  bool operator()(std::string_view a, std::string_view b) const { return std::is_lt(natural_order(a, b)); }
};

/// The 64-bit FNV-1a hash. Stored runs depend on it, so it must never change.
inline std::uint64_t text_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return hash;
}

}  // namespace gpuqual
