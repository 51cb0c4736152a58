#pragma once

#include <compare>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

/// Keeps empty pieces.
std::vector<std::string> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// No-break and thin blanks, as word processors and spreadsheets write them, become ordinary ones.
std::string with_plain_blanks(std::string_view text);
/// Decimal digits and nothing else.
std::optional<std::uint64_t> parse_unsigned(std::string_view digits);

/// "16.0 GiB"
std::string format_bytes(std::uint64_t bytes);
/// "1 case", "2 cases"
std::string counted(std::size_t count, std::string_view noun);
/// Without its full stop.
std::string as_clause(std::string_view sentence);
/// One word that a POSIX shell reads back as `word`.
std::string shell_quote(std::string_view word);
/// One line without control characters, which is safe to send to a terminal.
std::string printable(std::string_view text);
/// The start of a text that may be too long for a message.
std::string abridged(std::string_view text, std::size_t most = 120);

/// A small file that the system may or may not provide; empty if it does not.
std::string read_if_present(const std::filesystem::path& file);
/// Empty if unset.
std::string environment(const char* name);
/// What `errno` means.
std::string system_error_text();

/// As text, but with each run of digits as a number: version 9.2 is before 10.1, and size 64 before 512.
std::strong_ordering natural_order(std::string_view a, std::string_view b);

struct NaturalLess {
  bool operator()(std::string_view a, std::string_view b) const { return std::is_lt(natural_order(a, b)); }
};

/// FNV-1a. Stored runs depend on it, so it never changes.
inline std::uint64_t text_hash(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3U;
  return hash;
}

}  // namespace gpuqual
