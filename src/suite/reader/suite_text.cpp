#include "suite/reader/suite_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "suite/reader/cells.hpp"
#include "suite/reader/prose.hpp"
#include "suite/reader/size_table.hpp"
#include "suite/reader/size_text.hpp"
#include "util/origin.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t most_title_lines = 100;
constexpr std::size_t longest_line = 32768;  // a spreadsheet's longest cell

struct Line {
  std::string text;
  std::string origin;
};

std::string_view without_comment(std::string_view line) { return trim(line.substr(0, line.find('#'))); }

/// Where it starts. In a header, the sign alone is a name or a unit, as in `#;nx;batch (#)`.
std::size_t comment_in_header(std::string_view line) {
  auto at = line.find('#');
  if (trim(line).starts_with('#') && !has_only(line.substr(at + 1, 1), ",;")) return at;
  while (at != std::string_view::npos && has_only(line.substr(at + 1, 1), ",;|\")]")) at = line.find('#', at + 1);
  return at;
}

/// An empty row, a rule under a header, or the fence around text copied from Markdown.
bool is_filler(std::string_view line) {
  return has_only(with_plain_blanks(line), " \t,;|\"-=+:") || (line.starts_with("```") && !has_digit(line));
}

/// Numbers with nothing but separators between them: only a header says what they are.
bool is_row_of_numbers(std::string_view line) { return has_digit(line) && has_only(line, "0123456789 \t,;|\"."); }

/// As in "PIV/FFT sizes". An id has blanks only beside its numbers and signs.
bool is_sentence(std::string_view text) {
  const auto words = split_at_blanks(without_comment(text));
  return text.find_first_of("{,;|\t") == std::string_view::npos && words.size() > 1 && is_word(words.back());
}

/// One word and a slash, a plugin's dotted name, or a directive. None is ever taken for a title.
bool starts_like_entry(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  const auto text = lower_case(line);
  if (text.starts_with('[')) return !is_counting_unit(text.substr(0, text.find(']')));
  if (is_sentence(text)) return false;
  const auto family = trim(std::string_view(text).substr(0, text.find('/')));
  return text.find_first_of("/.") != std::string_view::npos && !starts_with_digit(family) && !text.starts_with("n/a") &&
         (text.starts_with('{') || has_only(family, "abcdefghijklmnopqrstuvwxyz0123456789_.{}"));
}

/// Excel's `sep=;`.
std::optional<char> declared_separator(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=" || !is_filler(line.substr(5))) return std::nullopt;
  return line[4] == '"' ? std::nullopt : std::optional(line[4]);
}

char separator_of(std::string_view line) {
  if (const auto mark = line.find_first_of(";\t|"); mark != std::string_view::npos) return line[mark];
  return line.find_first_of(",\"") == std::string_view::npos ? ' ' : ',';
}

std::vector<std::string> headless_cells(std::string_view line, char separator) {
  auto cells = split_cells(line, separator).value_or(std::vector{std::string(line)});
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A line with no header above it. The cells of `"64";32.0;;` are the sizes of one shape, and a lone cell is a pattern.
std::string as_pattern(std::string_view line) {
  if (line.starts_with('|')) line.remove_prefix(1);
  const char separator = separator_of(line);
  auto cells = headless_cells(line, separator);
  if (cells.size() == 1 && !starts_with_digit(cells[0])) return cells[0];
  if (cells.size() == 1 && cells[0].find_first_of("xX*^{\xc3") != std::string_view::npos) return cells[0];
  for (auto& cell : cells) {
    const bool is_power = starts_with_digit(cell) && separator != ' ' && cell.find('^') != std::string_view::npos;
    if (is_power && has_only(cell, "0123456789^+-")) continue;
    const auto number = could_be_shape(cell) ? std::nullopt : whole_number(cell, separator);
    if (!number) return std::string(line);
    cell = *number;
  }
  if (separator == ',' || separator == ' ') refuse_thousands(line.substr(0, line.find_last_not_of(", ") + 1));
  return fmt::format("{}", fmt::join(cells, "x"));
}

/// How many numbers of a row are sizes, by a comment such as `# nx ny batch` or `#<tab>nx<tab>ny`, which may be a
/// header that starts with the sign. None where the comment leaves no doubt that all are.
std::optional<std::size_t> sizes_by_comment(std::string_view comment) {
  if (!comment.starts_with("#\t") && lower_case(comment).find("batch") == std::string_view::npos) return std::nullopt;
  const auto header = TableHeader::read(trim(comment.substr(1)), std::nullopt);
  if (!header || !std::ranges::all_of(header->columns, &HeaderColumn::is_read)) return std::nullopt;
  const auto batch = std::ranges::find(header->columns, HeaderColumn::Role::batch, &HeaderColumn::role);
  if (batch == header->columns.end() && header->columns.front().role == HeaderColumn::Role::shape) return std::nullopt;
  return batch - header->columns.begin();
}

class SuiteReader {
 public:
  explicit SuiteReader(const VisitEntry& visit) : visit_(visit) {}

  void take(const Line& line) {
    const auto text = trim(line.text);
    if (is_filler(text)) return;
    if (const auto separator = declared_separator(line.text)) {
      declared_ = separator;
    } else if (auto header = header_in(line.text)) {
      start_table(std::move(*header), line);
    } else if (text.starts_with('#')) {
      at_origin(line.origin, [&] { take_comment(text); });
    } else if (may_be_title(line.text) && titles_.size() < most_title_lines) {
      titles_.push_back(line);
    } else {
      finish();
      read(line);
    }
  }

  /// Text that no header follows is no title, so it has to be read.
  void finish() {
    for (const auto& line : std::exchange(titles_, {})) read(line);
  }

 private:
  [[nodiscard]] std::optional<TableHeader> header_in(std::string_view line) const {
    line = line.substr(0, comment_in_header(line));
    const auto text = trim(line);
    if (starts_with_digit(text) || text.starts_with('{') || starts_like_entry(text)) return std::nullopt;
    return table_ && table_->finds_number_in(line) ? std::nullopt : TableHeader::read(line, declared_);
  }

  [[nodiscard]] bool may_be_title(std::string_view line) const {
    if (starts_like_entry(trim(line)) || is_row_of_numbers(line) || is_filler(without_comment(line))) return false;
    // Among rows, one word may stand for a size that was lost.
    if (table_ && table_->has_rows() && trim(line).find(' ') == std::string_view::npos) return false;
    if (table_ && table_->finds_number_in(line)) return false;
    return is_prose(without_comment(line));
  }

  void start_table(TableHeader header, const Line& line) {
    if (headless_row_) {
      at_origin(headless_row_->origin, [&] {
        refuse_text(trim(headless_row_->text), "stands above the header. Move a size below it; start a title with #.");
      });
    }
    at_origin(line.origin, [&] { table_.emplace(std::move(header)); });
    for (const auto& title : std::exchange(titles_, {})) {
      at_origin(title.origin, [&] { check_title(title.text); });
    }
  }

  void check_title(std::string_view text) const {
    refuse_spreadsheet_error(text);
    if (table_) table_->check_title(text);
  }

  void take_comment(std::string_view text) {
    refuse_spreadsheet_error(text);
    if (table_) table_->check_comment(text);
    if (const auto sizes = sizes_by_comment(text)) sizes_by_comment_ = sizes;
  }

  void read(const Line& line) {
    at_origin(line.origin, [&] {
      if (table_ && (!starts_like_entry(trim(line.text)) || table_->finds_number_in(line.text))) {
        for (const auto& pattern : table_->read(line.text)) visit_(pattern, line.origin);
      } else {
        read_headless(line);
      }
    });
  }

  void read_headless(const Line& line) {
    refuse_spreadsheet_error(line.text);
    const auto text = without_comment(line.text);
    if (is_filler(text)) return;
    const auto pattern = as_pattern(text);
    if (is_row_of_numbers(text)) {
      if (!headless_row_) headless_row_ = line;
      refuse_commented_header(text, pattern);
    } else if (!starts_with_digit(normalise(pattern)) && pattern.find_first_of("/.{[") == std::string_view::npos) {
      refuse_text(text, "is neither a case id nor a size. Start a title with #, or add a header such as nx,ny,nz.");
    }
    visit_(pattern, line.origin);
  }

  void refuse_commented_header(std::string_view row, const std::string& pattern) const {
    if (!sizes_by_comment_) return;
    const auto numbers = split(pattern, 'x').size();
    if (numbers <= *sizes_by_comment_) return;
    refuse_text(row, "could be one shape, or a row under the header in the comment above. Remove the #, or write NxN.");
  }

  const VisitEntry& visit_;
  std::optional<char> declared_;
  std::optional<SizeTable> table_;
  std::vector<Line> titles_;
  std::optional<Line> headless_row_;
  std::optional<std::size_t> sizes_by_comment_;
};

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// A stray quote, or a ditto mark, would otherwise hide the rows up to the next one.
void refuse_row_inside_quotes(std::string_view line) {
  for (const char separator : cell_separators) {
    const auto cells = split(line, separator);
    if (cells.size() > 1 && std::ranges::any_of(cells, [](const auto& cell) { return is_row_of_numbers(cell); })) {
      refuse_text(line, "looks like a row, but is inside the quote that opens here. Close the quote.");
    }
  }
}

/// The next line, and those that a quoted cell in it runs on into. Counts them in `number`.
std::string take_row(std::string_view& text, std::size_t& number) {
  std::string row(take_line(text));
  ++number;
  bool open = leaves_quote_open(row, false);
  if (open && !text.empty()) refuse_row_inside_quotes(row.substr(row.rfind('"') + 1));
  for (; open; ++number) {
    if (text.empty()) refuse_text(row, "has a quote that is never closed");
    const auto line = take_line(text);
    refuse_row_inside_quotes(line.substr(0, line.find('"')));
    row.append(" ").append(line);
    open = leaves_quote_open(line, true);
  }
  if (without_comment(row).size() > longest_line)
    refuse_text(row, fmt::format("is longer than {} bytes", longest_line));
  return row;
}

}  // namespace

void for_each_entry(std::string_view name, std::string_view text, const VisitEntry& visit) {
  SuiteReader reader(visit);
  for (std::size_t number = 0; !text.empty();) {
    Line line{.origin = fmt::format("{}:{}: ", name, number + 1)};
    at_origin(line.origin, [&] { line.text = take_row(text, number); });
    reader.take(line);
  }
  reader.finish();
}

}  // namespace gpuqual
