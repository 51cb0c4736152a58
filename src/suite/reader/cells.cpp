#include "suite/reader/cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_digits(std::string_view text) { return !text.empty() && has_only(text, decimal_digits); }
bool is_zeros(std::string_view text) { return has_only(text, "0"); }

/// Of a cell that starts with a quote, inside which two quotes stand for one.
std::size_t closing_quote(std::string_view text, std::size_t opening) {
  auto at = text.find('"', opening + 1);
  while (at != npos && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

/// "1,048,576" as "1048576", whichever mark it has.
std::optional<std::string> ungrouped(std::string_view text) {
  if (is_digits(text)) return std::string(text);
  const auto first_mark = text.find_first_of(",.' ");
  if (first_mark == 0 || first_mark > 3 || text.starts_with('0')) return std::nullopt;
  const auto groups = split(text, text[first_mark]);
  std::string number = groups.front();
  for (std::size_t index = 1; index < groups.size(); ++index) {
    if (groups[index].size() != 3) return std::nullopt;
    number += groups[index];
  }
  return is_digits(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::string> from_scientific(std::string_view text, std::size_t e) {
  const auto exponent = parse_unsigned(text.substr(text.substr(e).starts_with("e+") ? e + 2 : e + 1));
  std::string figures(text.substr(0, e));
  if (figures.find_first_of(",.") == 1) {
    figures.erase(1, 1);
  } else if (figures.size() != 1) {
    return std::nullopt;
  }
  if (!exponent || !is_digits(figures)) return std::nullopt;
  if (*exponent >= figures.size()) refuse_text(text, "may have lost digits. Write the number in full.");
  if (!is_zeros(figures.substr(*exponent + 1))) refuse_text(text, "is not a whole number");
  return figures.substr(0, *exponent + 1);
}

/// One mark before three digits. Spreadsheets put semicolons between cells where the comma is the decimal mark.
void refuse_doubtful_mark(std::string_view text, std::size_t mark, char separator) {
  const auto before = text.substr(0, mark);
  const auto after = text.substr(mark + 1);
  if (is_zeros(after)) refuse_text(text, fmt::format("could be {0}{1} or {0}. Write one of them.", before, after));
  if (text[mark] == (separator == ';' ? ',' : '.')) {
    refuse_text(text, fmt::format("could be {0}{1} or a fraction. Write {0}{1}.", before, after));
  }
}

}  // namespace

std::optional<std::vector<std::string>> split_cells(std::string_view row, char separator) {
  if (separator == ' ') {
    const auto words = split_at_blanks(row);
    return std::vector<std::string>(words.begin(), words.end());
  }
  std::vector<std::string> cells;
  while (true) {
    const auto start = row.find_first_not_of(separator == '\t' ? " " : " \t");
    const bool quoted = start != npos && row[start] == '"';
    const auto close = quoted ? closing_quote(row, start) : 0;
    if (close == npos) return std::nullopt;
    const auto end = row.find(separator, close);
    if (quoted && !trim(row.substr(0, end).substr(close + 1)).empty()) return std::nullopt;
    const auto cell = with_plain_blanks(quoted ? row.substr(start + 1, close - start - 1) : row.substr(0, end));
    cells.emplace_back(trim(cell));
    if (end == npos) return cells;
    row.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_at_blanks(std::string_view row) {
  std::vector<std::string_view> words;
  for (auto start = row.find_first_not_of(" \t"); start != npos;) {
    const auto end = row.find_first_of(" \t", start);
    words.push_back(row.substr(start, end - start));
    start = row.find_first_not_of(" \t", end);
  }
  return words;
}

bool leaves_quote_open(std::string_view line, bool open) {
  // Also just after a closing quote, where another makes the two stand for one.
  bool may_open = !open;
  for (const char c : line) {
    if (c == '"' && (open || may_open)) {
      open = !open;
      may_open = true;
    } else if (!open && c == '#') {
      break;
    } else if (c != ' ') {
      may_open = cell_separators.find(c) != npos;
    }
  }
  return open;
}

std::optional<std::string> whole_number(std::string_view cell, char separator) {
  const auto text = replace_all(lower_case(cell), "’", "'");
  if (const auto e = text.find('e'); e != npos) return from_scientific(text, e);
  const auto mark = text.find_last_of(",.");
  auto number = ungrouped(text);
  if (number && mark != npos && mark == text.find_first_of(",.")) refuse_doubtful_mark(text, mark, separator);
  if (number || mark == npos || text.find(text[mark]) != mark) return number;

  number = ungrouped(text.substr(0, mark));
  const auto decimals = text.substr(mark + 1);
  if (!number || !is_digits(decimals)) return std::nullopt;
  if (!is_zeros(decimals)) refuse_text(cell, "is not a whole number");
  return number;
}

bool could_be_shape(std::string_view cell) {
  if (cell.ends_with(",0") || cell.ends_with(",00")) cell = cell.substr(0, cell.rfind(','));
  return cell.find_first_of(", ") != npos;
}

bool has_only(std::string_view text, std::string_view characters) { return text.find_first_not_of(characters) == npos; }

bool starts_with_digit(std::string_view text) { return !text.empty() && is_digit(text.front()); }

bool has_digit(std::string_view text) { return text.find_first_of(decimal_digits) != npos; }

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty() || word.find(' ') != npos) return false;
  for (auto at = list.find(word); at != npos; at = list.find(word, at + 1)) {
    const auto end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

std::string as_keyword(std::string_view text) {
  auto word = lower_case(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  if (word.ends_with(':') || word.ends_with('.') || word.ends_with('?')) word.pop_back();
  return word;
}

void refuse_text(std::string_view text, std::string_view cause) {
  throw UsageError(fmt::format("\"{}\" {}", abridged(text), cause));
}

void refuse_spreadsheet_error(std::string_view text) {
  const auto comment = text.substr(std::min(text.find('#'), text.size()));
  for (const std::string_view error :
       {"#CALC!", "#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"}) {
    if (comment.starts_with(error)) {
      throw UsageError(fmt::format("{} is a spreadsheet's error, where a size is expected", error));
    }
  }
}

}  // namespace gpuqual
