#include "suite/reader/cells.hpp"

#include <fmt/format.h>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {

Cells split_cells(std::string_view row, char separator) {
  Cells cells;
  if (separator == ' ') {
    for (const auto word : split_words(row)) cells.emplace_back(word);
    return cells;
  }
  for (std::size_t start = 0, end = 0; start <= row.size(); start = end + 1) {
    // A separator between quotes is text. A doubled quote closes the cell and at once opens it again.
    end = row.find_first_not_of(separator == '\t' ? " " : " \t", start);
    while (end < row.size() && row[end] == '"' && has_any(row.substr(end + 1), "\"")) end = row.find('"', end + 1) + 1;
    end = std::min(row.find(separator, end), row.size());
    auto cell = trim(row.substr(start, end - start));
    if (cell.size() > 1 && cell.starts_with('"') && cell.ends_with('"')) cell = cell.substr(1, cell.size() - 2);
    cells.emplace_back(trim(with_plain_spaces(cell)));
  }
  return cells;
}

std::vector<std::string_view> split_words(std::string_view row, std::string_view separators) {
  std::vector<std::string_view> words;
  for (auto start = row.find_first_not_of(separators); start < row.size();) {
    words.push_back(row.substr(start, row.find_first_of(separators, start) - start));
    start = row.find_first_not_of(separators, start + words.back().size());
  }
  return words;
}

bool is_keyword(std::string_view text, std::string_view keywords) {
  auto word = lower_case(text);
  std::erase_if(word, [](char c) { return c == ' ' || c == '-' || c == '_'; });
  if (word.ends_with(':') || word.ends_with('.') || word.ends_with('?')) word.pop_back();
  return fmt::format(" {} ", keywords).find(" " + word + " ") != std::string::npos;
}

bool is_date(std::string_view text) {
  const auto fields = split_words(text, "-/.");
  return has_only(text, "0123456789-/.") && fields.size() == 3 && fields[1].size() <= 2 &&
         (fields[0].size() == 4) != (fields[2].size() == 4) && fields[0].size() + fields[2].size() <= 6;
}

void refuse_text(std::string_view text, std::string_view cause) {
  throw UsageError(fmt::format("\"{}\" {}", abridged(text), cause));
}

void refuse_spreadsheet_error(std::string_view text) {
  for (const auto* error :
       {"#CALC!", "#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"}) {
    if (!text.substr(std::min(text.find('#'), text.size())).starts_with(error)) continue;
    throw UsageError(fmt::format("{} is a spreadsheet's error, where a size is expected. Fix its formula.", error));
  }
}

}  // namespace gpuqual
