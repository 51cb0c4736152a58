#include "suite/reader/size_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "suite/reader/cells.hpp"
#include "suite/reader/prose.hpp"
#include "suite/reader/size_text.hpp"
#include "suite/reader/transform_choice.hpp"
#include "util/origin.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Role = HeaderColumn::Role;

constexpr std::string_view yes_words = "yes y true 1 x";
constexpr std::string_view no_words = "no n false 0";
constexpr std::string_view how_to_skip = "If the row is no case, start it with #.";

bool is_empty(std::string_view cell) { return cell.empty() || is_among(lower_case(cell), "- – — na n/a"); }

std::string origin_of(const HeaderColumn& column) { return fmt::format("column \"{}\": ", abridged(column.name)); }

/// A number, or where the cell has `x`, `^` or braces, a pattern of sizes.
std::string read_number(std::string_view cell, Role role, char separator) {
  refuse_spreadsheet_error(cell);
  if (role == Role::shape && cell.starts_with('(') && cell.ends_with(')')) cell = cell.substr(1, cell.size() - 2);
  if (role == Role::shape && could_be_shape(cell)) {
    refuse_thousands(cell, Doubt::always);
    return spell_size(cell);
  }
  if (const auto number = whole_number(cell, separator)) {
    if (number->starts_with('0')) refuse_text(cell, "is 0 or starts with 0. Leave the cell empty if it is not needed.");
    return *number;
  }
  const bool is_pattern = cell.find_first_of("^{xX*") != std::string_view::npos || cell.find("×") < cell.size();
  if (!is_pattern || !(starts_with_digit(cell) || cell.starts_with('{'))) {
    refuse_text(cell, fmt::format("is not a whole number. {}", how_to_skip));
  }
  return spell_size(cell);
}

std::string shape_of(std::map<Role, std::string> numbers) {
  const auto first = numbers[Role::nx] + numbers[Role::shape];
  if (first.empty()) throw UsageError(fmt::format("the row has no size in nx. {}", how_to_skip));
  if (numbers[Role::ny].empty() && !numbers[Role::nz].empty()) throw UsageError("the row has nz but no ny");
  auto axes = split(first, 'x');
  for (const auto& axis : {numbers[Role::ny], numbers[Role::nz]}) {
    if (axis.empty()) continue;
    if ((first + axis).find('x') != std::string::npos) throw UsageError("the row has a shape where one axis belongs");
    axes.push_back(axis);
  }
  if (const auto& text = numbers[Role::rank]; !text.empty()) {
    const auto rank = parse_unsigned(text).value_or(0);
    while (axes.size() > rank && axes.back() == "1" && rank > 0) axes.pop_back();
    if (axes.size() != rank) refuse_text(text, fmt::format("is not the rank of {}", fmt::join(axes, "x")));
  }
  return fmt::format("{}", fmt::join(axes, "x"));
}

void narrow(TransformChoice& choice, Role role, const std::string& cell) {
  const auto word = as_keyword(cell);
  if (role != Role::transform && is_among(word, yes_words)) {
    choice.narrow(role == Role::inplace ? "in place" : "inverse");
  } else if (role != Role::transform && is_among(word, no_words)) {
    // A real transform takes no `inverse`, so a c2r row may well say no.
    if (role == Role::inplace) choice.narrow("out of place");
  } else {
    choice.narrow(cell);
  }
}

/// A number, a switch or a word such as `double`, as opposed to a name, a date or a sentence.
bool may_be_setting(const std::string& cell) {
  const auto word = as_keyword(cell);
  if (is_among(word, yes_words) || is_among(word, no_words) || TransformChoice::concerns(cell)) return true;
  const auto text = replace_all(cell, "-", " ");
  return (starts_with_digit(word) && !is_prose(cell)) ||
         std::ranges::any_of(split_at_blanks(text), TransformChoice::concerns);
}

/// As "about 512" may be, unlike "Table 1" and "Sizes 2026".
bool may_be_size(const std::string& cell) {
  const auto text = without_labels(cell);
  if (!has_digit(text)) return false;
  if (!is_prose(text)) return true;
  return split_at_blanks(text).size() <= 2 && std::ranges::count_if(text, is_digit) > 1;
}

}  // namespace

SizeTable::SizeTable(TableHeader header)
    : header_(std::move(header)),
      size_column_(static_cast<std::size_t>(std::ranges::find_if(header_.columns, &HeaderColumn::holds_size) -
                                            header_.columns.begin())) {
  header_.check();
}

std::vector<std::string> SizeTable::read(std::string_view row) {
  const auto cells = cells_of(row);
  if (std::ranges::all_of(cells, &std::string::empty) || is_units(cells) || is_remark(cells) || is_totals(cells)) {
    return {};
  }
  const auto numbers = numbers_of(cells);
  auto size = shape_of(numbers);
  if (numbers.contains(Role::batch)) size += "/batch=" + numbers.at(Role::batch);
  // With one number a row, as in 64, 128, 192, or the same one twice, a sum is likely to be chance.
  const auto differs = [&](const auto& number) { return number.second != numbers.begin()->second; };
  if (rows_ >= 3 && std::ranges::any_of(numbers, differs) && are_sums(numbers)) {
    throw UsageError("the row is the sum of those above it. Start it with # if it is a total, or else move it up.");
  }

  TransformChoice choice;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (is_empty(cells[index])) continue;
    if (index >= header_.columns.size() || !header_.columns[index].is_read()) {
      check_unread(index, cells[index]);
    } else if (const auto& column = header_.columns[index]; !column.holds_numbers()) {
      at_origin(origin_of(column), [&] { narrow(choice, column.role, cells[index]); });
    }
  }
  ++rows_;
  for (const auto& [role, number] : numbers) sums_[role] += parse_unsigned(number).value_or(0);
  return choice.patterns(size);
}

bool SizeTable::finds_number_in(std::string_view line) const {
  const auto cells = loose_cells(line);
  for (std::size_t index = 0; index < header_.columns.size(); ++index) {
    if (header_.columns[index].holds_numbers() && starts_with_digit(cells[index])) return true;
  }
  return false;
}

void SizeTable::check_title(std::string_view line) const {
  const auto size = loose_cells(line)[size_column_];
  if (may_be_size(size)) refuse_text(trim(line), "could be a title or a size. Start a title with #.");

  constexpr std::string_view marks = ":=,;|\t\" ";
  line.remove_prefix(std::min(line.find_first_not_of(marks), line.size()));
  const auto name = line.substr(0, line.find_first_of(":=,;|\t\""));
  auto value = line.substr(std::min(line.find_first_not_of(marks, name.size()), line.size()));
  value = value.substr(0, value.find_first_of(marks));
  if (HeaderColumn(name).role < Role::note && may_be_setting(std::string(value))) {
    refuse_text(name, "is set above the header, where it has no effect. Make it a column, or start the line with #.");
  }
}

void SizeTable::check_comment(std::string_view line) const {
  const auto cells = loose_cells(line);
  const auto& first = cells.front();
  if (header_.columns.front().is_read()) {
    // Spreadsheets translate their errors, and fill a column that is too narrow with the sign.
    const bool is_error =
        first.find(' ') == std::string::npos && first.size() > 2 && !starts_with_digit(first.substr(1));
    if (is_error && (first.ends_with('!') || first.ends_with('?') || first == "#NV" || finds_number_in(line))) {
      refuse_text(first, "could be a comment or a spreadsheet's error. Put a blank after the # of a comment.");
    }
  } else if (first.size() > 1 && first[1] != ' ' && starts_with_digit(cells[size_column_])) {
    refuse_text(first, "could start a comment or name a row. Put a blank after the # of a comment, or quote the name.");
  }
}

/// For a line that need not be a row, and so is not refused for its form.
SizeTable::Cells SizeTable::loose_cells(std::string_view line) const {
  auto cells = split_cells(line, header_.separator).value_or(Cells{});
  cells.resize(header_.columns.size());
  return cells;
}

/// Without a comment at the end. In a note, the sign is text.
SizeTable::Cells SizeTable::cells_of(std::string_view row) const {
  auto cells = header_.cells_of(row);
  const auto columns = header_.columns.size();
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto sign = (" " + cells[index] + " ").find(" # ");
    if (sign == std::string::npos || (index < columns && !header_.columns[index].is_read())) continue;
    cells[index] = std::string(trim(cells[index].substr(0, sign)));
    cells.resize(index + 1);
  }
  // A cell too many is what 16,384 leaves behind, if nobody quoted it.
  for (std::size_t index = 1; header_.separator == ',' && cells.size() > columns && index < columns; ++index) {
    refuse_thousands(cells[index - 1] + "," + cells[index]);
  }
  cells.resize(std::max(cells.size(), columns));
  refuse_shape_in_one_cell(row, cells);
  return cells;
}

/// Where nx has an empty ny beside it, "128 128 128" may be a row with other separators than the header's.
void SizeTable::refuse_shape_in_one_cell(std::string_view row, const Cells& cells) const {
  const auto ny = std::ranges::find(header_.columns, Role::ny, &HeaderColumn::role);
  if (ny == header_.columns.end() || !is_empty(cells[static_cast<std::size_t>(ny - header_.columns.begin())])) return;
  const auto& cell = cells[size_column_];
  const bool is_whole_row = (header_.separator == ' ' ? trim(row) : row).find(header_.separator) == std::string::npos;
  // A spreadsheet marks thousands with a blank that does not break, and the row still has that.
  const bool starts_like_axis = cell.find(' ') == 3 && cell[4] != '0' && row.find(cell) != std::string::npos;
  if (is_whole_row || starts_like_axis) refuse_thousands(cell, Doubt::always);
}

bool SizeTable::is_units(const Cells& cells) const {
  if (rows_ > 0 || cells[size_column_].empty()) return false;
  for (std::size_t index = 0; index < header_.columns.size(); ++index) {
    if (header_.columns[index].is_read() && !is_counting_unit(cells[index])) return false;
  }
  return true;
}

/// A word or two where a size belongs, such as "NaN" or "not known", may stand for a size that was lost.
bool SizeTable::is_remark(const Cells& cells) const {
  const auto& text = cells[size_column_];
  if (std::ranges::count(cells, "") + 1 != std::ssize(cells)) return false;
  if (is_among(as_keyword(text), "1d 2d 3d")) return true;
  const auto rest = without_labels(text);
  const bool is_caption = has_digit(text) || text.find(':') != std::string::npos;
  return !has_digit(rest) && split_at_blanks(rest).size() >= (is_caption ? 1U : 3U);
}

bool SizeTable::is_totals(const Cells& cells) const {
  const auto label = std::ranges::find_if_not(cells, &std::string::empty);
  if (!is_among(as_keyword(*label), "total totals subtotal grandtotal sum")) return false;
  if (!starts_with_digit(cells[size_column_]) || (rows_ > 1 && are_sums(numbers_of(cells)))) return true;
  refuse_text(*label, "could name a total or a case, and the row is not the sum of those above. Start a total with #.");
}

SizeTable::Numbers SizeTable::numbers_of(const Cells& cells) const {
  Numbers numbers;
  for (std::size_t index = 0; index < header_.columns.size(); ++index) {
    const auto& column = header_.columns[index];
    if (!column.holds_numbers() || is_empty(cells[index])) continue;
    at_origin(origin_of(column),
              [&] { numbers[column.role] = read_number(cells[index], column.role, header_.separator); });
  }
  return numbers;
}

bool SizeTable::are_sums(const Numbers& numbers) const {
  return std::ranges::all_of(numbers, [&](const auto& number) {
    return sums_.contains(number.first) && parse_unsigned(number.second) == sums_.at(number.first);
  });
}

void SizeTable::check_unread(std::size_t index, const std::string& cell) const {
  if (index >= header_.columns.size()) refuse_text(cell, "lies beyond the last column of the header");
  const auto& column = header_.columns[index];
  if (column.role == Role::note || (column.role == Role::unknown && !may_be_setting(cell))) return;
  if (column.name.empty()) {
    // pandas and R number their rows in a first column without a name, from 0 and from 1.
    if (index == 0 && (cell == std::to_string(rows_) || cell == std::to_string(rows_ + 1))) return;
    refuse_text(cell, fmt::format("is in column {}, which has no name. Name it batch or note, say.", index + 1));
  }
  throw UsageError(fmt::format(
      "{}\"{}\" may change what is meant, and gpuqual does not read this column. Name it note to have it ignored, or "
      "write case ids.",
      origin_of(column), abridged(cell)));
}

}  // namespace gpuqual
