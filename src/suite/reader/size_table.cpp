#include "suite/reader/size_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "suite/reader/shape_list.hpp"
#include "suite/reader/size_text.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Role = SizeColumn::Role;

bool is_yes(std::string_view cell) { return is_keyword(cell, "yes y true 1 x"); }
bool is_no(std::string_view cell) { return is_keyword(cell, "no n false 0"); }
bool is_absent(std::string_view cell) { return cell.empty() || cell == "-" || is_keyword(cell, "– — na n/a"); }
std::string origin_of(const SizeColumn& column) { return fmt::format("column \"{}\": ", abridged(column.name)); }

namespace transforms {

/// One bit for each kind, precision and placement of transform. A word in a row excludes some of them.
enum : std::uint8_t { fwd = 1, inv = 2, r2c = 4, c2r = 8, f32 = 16, f64 = 32, in_place = 64, out_of_place = 128 };
constexpr unsigned c2c = fwd | inv;
constexpr auto exclusions =
    std::to_array<std::pair<std::string_view, unsigned>>({{"c2c complex complextocomplex", r2c | c2r},
                                                          {"r2c realtocomplex", c2c | c2r},
                                                          {"c2r complextoreal", c2c | r2c},
                                                          {"z2z complex128", r2c | c2r | f32},
                                                          {"d2z", c2c | c2r | f32},
                                                          {"z2d", c2c | r2c | f32},
                                                          {"real", c2c},
                                                          {"complex64", r2c | c2r | f64},
                                                          {"f32 fp32 float32 float single singleprecision sp", f64},
                                                          {"f64 fp64 float64 double doubleprecision dp", f32},
                                                          {"forward fwd", inv | c2r},
                                                          {"inverse backward inv", fwd | r2c},
                                                          {"inplace", out_of_place},
                                                          {"outofplace outplace", in_place}});

/// The transforms that a word such as `double` or `CUFFT_Z2Z` rules out, or 0 if it is not such a word.
unsigned excluded_by(std::string_view text) {
  const auto word = replace_all(lower_case(text), "cufft", "");
  const auto* found = std::ranges::find_if(exclusions, [&](const auto& one) { return is_keyword(word, one.first); });
  return found == exclusions.end() ? 0 : found->second;
}

/// Adds to `excluded` what one cell rules out.
void narrow(unsigned& excluded, Role role, const std::string& cell) {
  // Only c2c takes the option `inverse`, so a c2r row may well say no to it.
  if (role == Role::inverse && is_no(cell)) return;
  auto more = excluded_by(cell);
  if (role != Role::transform && is_yes(cell)) more = excluded_by(role == Role::inplace ? "in place" : "inverse");
  if (role == Role::inplace && is_no(cell)) more = in_place;
  if (more == 0) refuse_text(cell, "is not one of c2c, r2c, c2r, f32, f64, forward, inverse, in place, out of place");
  excluded |= more;
  for (const auto all : std::array<unsigned, 3>{c2c | r2c | c2r, f32 | f64, in_place | out_of_place}) {
    if ((excluded & all) == all) refuse_text(cell, "contradicts another cell of its row");
  }
}

/// The patterns of a bare size, less those that are `excluded`. Inverse and in-place transforms are never a default.
std::vector<std::string> patterns_of(const std::string& size, unsigned excluded) {
  const auto allows = [&](unsigned bit) { return (excluded & bit) == 0; };
  const auto rest = fmt::format("{{{}{}{}}}/{}{}", allows(f32) ? "f32" : "", allows(f32 | f64) ? "," : "",
                                allows(f64) ? "f64" : "", size, allows(out_of_place) ? "" : "/inplace");
  std::vector<std::string> patterns;
  if (allows(fwd) || allows(inv)) patterns.push_back("fft/c2c/" + rest + (allows(fwd) ? "" : "/inverse"));
  if (allows(r2c)) patterns.push_back("fft/r2c/" + rest);
  if (allows(c2r)) patterns.push_back("fft/c2r/" + rest);
  return patterns;
}

}  // namespace transforms

/// True for a cell that could change the work: a number, a yes or no, or text with a word such as `double`.
bool may_be_setting(std::string_view cell) {
  const auto is_type = [](std::string_view word) {
    return transforms::excluded_by(word) != 0 || is_keyword(word, "f16 fp16 float16 bf16 bfloat16 half r2r dct dst");
  };
  const auto first = cell.substr(0, cell.find_first_of(" T")).substr(cell.starts_with('-') ? 1 : 0);
  const bool is_number = starts_with_digit(first) && !is_date(first) && !is_keyword(first, "1d 2d 3d");
  return is_number || is_yes(cell) || is_no(cell) || is_type(cell) ||
         std::ranges::any_of(split_words(cell, " -"), is_type);
}

/// Reads a number, or a pattern of sizes if the cell has `x`, `^` or braces.
std::string read_number(std::string_view cell, Role role, char separator) {
  refuse_spreadsheet_error(cell);
  if (role == Role::shape && ShapeList::opens(cell)) return spell_size(ShapeList::only_shape(cell));
  if (role == Role::shape && cell.starts_with('(') && cell.ends_with(')')) cell = cell.substr(1, cell.size() - 2);
  if (role == Role::shape && could_be_shape(cell)) {
    refuse_thousands(cell, true);
  } else if (const auto number = whole_number(cell, separator)) {
    if (number->starts_with('0')) refuse_text(cell, "is 0 or starts with 0. Leave the cell empty if it is not needed.");
    return *number;
  } else if (!has_any(normalise(cell), "^{x*") || !(starts_with_digit(cell) || cell.starts_with('{'))) {
    refuse_text(cell, "is not a whole number. If the row is not a case, start it with #.");
  }
  auto size = spell_size(cell);
  if (role <= Role::shape) refuse_square_or_cube(size);
  return size;
}

std::string shape_of(std::map<Role, std::string> numbers, const SizeColumn& first) {
  const auto fail = [](const std::string& cause) { throw UsageError("the row has " + cause); };
  if (numbers[first.role].empty()) fail("no size in " + first.name + ". If it is not a case, start it with #.");
  if (numbers[Role::ny].empty() && !numbers[Role::nz].empty())
    fail(fmt::format("{}. Fill in the middle axis.", first.is_image_axis ? "a depth but no height" : "nz but no ny"));
  if (has_any(numbers[Role::nx] + numbers[Role::ny] + numbers[Role::nz], "x") &&
      (first.is_image_axis || !numbers[Role::ny].empty())) {
    fail("a shape where one axis belongs. Give each axis its own cell.");
  }
  auto axes = split(numbers[first.role], 'x');
  for (const auto role : {Role::ny, Role::nz}) {
    if (!numbers[role].empty()) axes.push_back(numbers[role]);
  }
  const auto wanted = numbers[Role::rank].empty() ? axes.size() : parse_unsigned(numbers[Role::rank]).value_or(0);
  while (axes.size() > wanted && axes.back() == "1" && wanted > 0) axes.pop_back();
  if (first.is_image_axis) std::ranges::reverse(axes);
  if (axes.size() != wanted)
    refuse_text(numbers[Role::rank], fmt::format("is not the rank of {}", fmt::join(axes, "x")));
  return fmt::format("{}", fmt::join(axes, "x"));
}

}  // namespace

std::optional<SizeTable> SizeTable::from_header(std::string_view line) {
  constexpr std::size_t max_header_bytes = 4096;
  const auto known = [](const SizeColumns& all) {
    return std::pair(std::ssize(all) - std::ranges::count(all, Role::unknown, &SizeColumn::role), all.size());
  };
  SizeTable table;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    auto found = line.size() > max_header_bytes ? SizeColumns{} : read_columns(line, separator);
    if (known(found) <= known(table.columns)) continue;
    // Under a lone "Sizes", commas and spaces belong to the shapes.
    table.separator_ = found.size() == 1 && found[0].role == Role::shape ? '\t' : separator;
    table.columns = std::move(found);
  }
  if (table.columns.empty()) return std::nullopt;
  while (!table.columns[table.size_column_].holds_size()) ++table.size_column_;
  return table;
}

std::vector<std::string> SizeTable::read(std::string_view row) {
  const auto cells = cells_of(row);
  if (is_skipped(cells)) return {};
  const auto numbers = numbers_of(cells);
  auto size = shape_of(numbers, columns[size_column_]);
  if (numbers.contains(Role::batch)) size += "/batch=" + numbers.at(Role::batch);
  // With one number in a row, as in 64, 128, 192, or the same number twice, a sum is probably a coincidence.
  const auto differs = [&](const auto& number) { return number.second != numbers.begin()->second; };
  if (rows_ >= 3 && std::ranges::any_of(numbers, differs) && are_sums(numbers)) {
    throw UsageError("the row is the sum of those above it. Start it with # if it is a total, or else move it up.");
  }
  unsigned excluded = 0;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    if (is_absent(cells[index])) continue;
    if (index >= columns.size() || !columns[index].is_read()) {
      check_ignored(index, cells[index]);
    } else if (!columns[index].holds_numbers()) {
      at_origin(origin_of(columns[index]), [&] { transforms::narrow(excluded, columns[index].role, cells[index]); });
    }
  }
  ++rows_;
  for (const auto& [role, number] : numbers) sums_[role] += parse_unsigned(number).value_or(0);
  return transforms::patterns_of(size, excluded);
}

bool SizeTable::has_number(std::string_view line) const {
  const auto cells = split_cells(line, separator_);
  for (std::size_t index = 0; index < std::min(cells.size(), columns.size()); ++index) {
    const auto cell = std::string_view(cells[index]).substr(has_any(cells[index].substr(0, 1), "{(") ? 1 : 0);
    if (columns[index].holds_numbers() && (starts_with_digit(cell) || ShapeList::opens(cells[index]))) return true;
  }
  return false;
}

void SizeTable::check_title(std::string_view line) const {
  refuse_spreadsheet_error(line);
  const auto cells = split_cells(line, separator_);
  const auto size = size_column_ < cells.size() ? normalise(cells[size_column_]) : "";
  if (has_any(size, decimal_digits) && has_only(size, "0123456789x^{}().,~=n ") && !is_date(size)) {
    refuse_text(trim(line), "could be a title or a size. Start a title with #.");
  }
  const auto parts = split_words(line, ":=,;|\t\"");
  if (parts.size() < 2) return;
  const SizeColumn set(parts[0]);
  // Above a table that has no width, "Rows: 20" only counts its rows.
  if (set.is_image_axis && !columns[size_column_].is_image_axis) return;
  if (set.role < Role::note && may_be_setting(trim(parts[1]))) {
    refuse_text(set.name, "is set above the header, where it has no effect. Make it a column, or put # before it.");
  }
}

void SizeTable::check_comment(std::string_view line) const {
  const auto first = split_cells(line, separator_).front();
  if (first.size() < 2 || first[1] == ' ' || (is_digit(first[1]) && columns[0].is_read())) return;
  // Spreadsheets translate their errors, as in #BEZUG! and #NV.
  if (has_number(line) || first.ends_with('!') || first.ends_with('?') || first == "#NV") {
    refuse_text(first, "could start a comment or be a cell. Put a space after the # of a comment, or quote the cell.");
  }
}

/// Returns at least one cell for each column, without a trailing comment. In an ignored column, # is plain text.
Cells SizeTable::cells_of(std::string_view row) const {
  auto cells =
      separator_ == ' ' ? aligned_cells(columns, row.substr(0, row.find(" # "))) : split_cells(row, separator_);
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const auto comment = (" " + cells[index] + " ").find(" # ");
    if (comment == std::string::npos || (index < columns.size() && !columns[index].is_read())) continue;
    cells[index] = std::string(trim(cells[index].substr(0, comment)));
    cells.resize(index + 1);
  }
  // An unquoted 16,384 leaves one cell too many.
  for (std::size_t index = 1; separator_ == ',' && cells.size() > columns.size() && index < columns.size(); ++index) {
    refuse_thousands(cells[index - 1] + "," + cells[index]);
  }
  cells.resize(std::max(cells.size(), columns.size()));

  // Beside an empty ny, "128 128 128" may be a shape. A spreadsheet's thousands mark is a no-break space, which `row`
  // still has, unlike `size`.
  const auto second =
      static_cast<std::size_t>(std::ranges::find(columns, Role::ny, &SizeColumn::role) - columns.begin());
  const auto& size = cells[size_column_];
  const bool is_spaced = size.find(' ') == 3 && size[4] != '0' && row.find(size) != std::string::npos;
  const bool is_one_cell = !has_any(separator_ == ' ' ? trim(row) : row, {&separator_, 1});
  if (second < columns.size() && is_absent(cells[second]) && (is_spaced || is_one_cell)) refuse_thousands(size, true);
  return cells;
}

/// True for an empty row, a row of units under the header, a sentence without digits, and a row labelled Total.
bool SizeTable::is_skipped(const Cells& cells) const {
  const auto label = std::ranges::find_if_not(cells, &std::string::empty);
  if (label == cells.end()) return true;
  const auto& size = cells[size_column_];
  const auto is_unit = [](const SizeColumn& one, const auto& cell) { return !one.is_read() || is_counting_unit(cell); };
  if (rows_ == 0 && !size.empty() && std::equal(columns.begin(), columns.end(), cells.begin(), is_unit)) return true;
  // One or two words, such as "NaN" or "not known", may stand for a size that was lost.
  const bool is_sentence = !has_any(size, decimal_digits) && split_words(size).size() >= (has_any(size, ":") ? 1U : 3U);
  if (is_sentence && std::ranges::count(cells, "") + 1 == std::ssize(cells)) return true;
  if (!is_keyword(*label, "total totals subtotal grandtotal sum")) return false;
  if (!starts_with_digit(size) || (rows_ > 1 && are_sums(numbers_of(cells)))) return true;
  refuse_text(*label, "could name a total or a case, and the row is not the sum of those above. Start a total with #.");
}

SizeTable::Numbers SizeTable::numbers_of(const Cells& cells) const {
  Numbers numbers;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto& column = columns[index];
    if (!column.holds_numbers() || is_absent(cells[index])) continue;
    at_origin(origin_of(column), [&] { numbers[column.role] = read_number(cells[index], column.role, separator_); });
  }
  return numbers;
}

bool SizeTable::are_sums(const Numbers& numbers) const {
  return std::ranges::all_of(numbers, [&](const auto& number) {
    return sums_.contains(number.first) && parse_unsigned(number.second) == sums_.at(number.first);
  });
}

/// Refuses a cell in a column that is not read, if ignoring the cell could change the meaning of its row.
void SizeTable::check_ignored(std::size_t index, const std::string& cell) const {
  if (index >= columns.size()) refuse_text(cell, "lies beyond the last column of the header. Add a heading for it.");
  const auto& column = columns[index];
  if (column.role == Role::note || (column.role == Role::unknown && !may_be_setting(cell))) return;
  if (column.name.empty()) {
    // pandas and R number their rows in an unnamed first column, from 0 and from 1.
    if (index == 0 && (cell == std::to_string(rows_) || cell == std::to_string(rows_ + 1))) return;
    refuse_text(cell,
                fmt::format("is in column {}, which has no name. Name it, for example batch or note.", index + 1));
  }
  at_origin(origin_of(column), [&] {
    refuse_text(cell,
                "may change the work, but this column is not read. Rename the column to note, or write case ids.");
  });
}

}  // namespace gpuqual
