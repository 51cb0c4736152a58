#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

using Cells = std::vector<std::string>;

inline constexpr std::string_view decimal_digits = "0123456789";
inline constexpr std::string_view cell_separators = ",;\t|";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text.front()); }
inline bool has_any(std::string_view text, std::string_view set) { return text.find_first_of(set) < text.size(); }
inline bool has_only(std::string_view text, std::string_view set) { return text.find_first_not_of(set) >= text.size(); }

/// Splits a CSV row into trimmed, unquoted cells. A space as the separator stands for any run of spaces and tabs.
Cells split_cells(std::string_view row, char separator);
/// The runs of text between any of `separators`, as views into `row`.
std::vector<std::string_view> split_words(std::string_view row, std::string_view separators = " \t");
/// True if `text` is one of the space-separated `keywords`, ignoring case, spaces, hyphens and a final : . or ?.
bool is_keyword(std::string_view text, std::string_view keywords);
/// True for a date in digits with a four-digit year, such as 2026-03-01 or 1/3/2026.
bool is_date(std::string_view text);

/// Throws a UsageError that quotes `text` and continues with `cause`.
[[noreturn]] void refuse_text(std::string_view text, std::string_view cause);
/// Refuses a failed formula such as #REF!. It would otherwise pass for a comment, and its size would be lost.
void refuse_spreadsheet_error(std::string_view text);

}  // namespace gpuqual
