#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpuqual {

inline constexpr std::string_view decimal_digits = "0123456789";

/// What a spreadsheet puts between cells, besides blanks.
inline constexpr std::string_view cell_separators = ",;\t|";

/// The cells of a row, trimmed and without their quotes. None if a quoted cell does not end at its closing quote.
/// With a blank as the separator they are its words, in which a quote is text.
std::optional<std::vector<std::string>> split_cells(std::string_view row, char separator);

/// The runs of text between blanks, as views into `row`.
std::vector<std::string_view> split_at_blanks(std::string_view row);

/// Whether a quoted cell goes on in the next line. `open` says the same of the line before.
bool leaves_quote_open(std::string_view line, bool open);

/// The digits of a number that a spreadsheet wrote as `512.0`, `512,00`, `1,048,576` or `5.12E+02`; none for text that
/// is no number. The row's `separator` tells which mark is likely to be the decimal one. Throws UsageError for a number
/// that is a fraction, may have been rounded, or has two readings.
std::optional<std::string> whole_number(std::string_view cell, char separator);

/// Whether a comma or a blank in the cell could stand between two sizes.
bool could_be_shape(std::string_view cell);

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool has_only(std::string_view text, std::string_view characters);
bool starts_with_digit(std::string_view text);
bool has_digit(std::string_view text);

/// Whether `word` is in a list that has a blank between its words.
bool is_among(std::string_view word, std::string_view list);

/// Lower case, without the blanks, hyphens and underscores that people put into names as they please.
std::string as_keyword(std::string_view text);

/// Throws UsageError, quoting `text` before `cause`.
[[noreturn]] void refuse_text(std::string_view text, std::string_view cause);

/// A cell whose formula failed, such as #REF!, looks like a comment, and its size would be left out without a word.
void refuse_spreadsheet_error(std::string_view text);

}  // namespace gpuqual
