#include "suite/reader/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "gpuqual/errors.hpp"
#include "suite/reader/cells.hpp"
#include "suite/reader/size_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using Role = HeaderColumn::Role;
using Cells = std::vector<std::string>;

struct Names {
  Role role;
  std::string_view keywords;
};

constexpr std::array column_names{
    Names{Role::nx, "nx x n n1 dim1 sizex xsize length lengths fftlength"},
    Names{Role::ny, "ny y n2 dim2 sizey ysize"},
    Names{Role::nz, "nz z n3 dim3 sizez zsize"},
    Names{Role::shape, "size sizes fftsize fftsizes shape shapes extent extents"},
    Names{Role::batch, "batch batches batchsize batchcount nbatch howmany"},
    Names{Role::rank, "rank ndim"},
    Names{Role::transform,
          "kind type transform transformtype ffttype precision prec dtype datatype direction placement mode"},
    Names{Role::inplace, "inplace"},
    Names{Role::inverse, "inverse"},
    Names{Role::unsupported,
          "stride istride ostride dist idist odist inembed onembed layout order axis axes padding normalization "
          "normalisation norm callback impl library backend family routine unit units"},
    Names{
        Role::note,
        "# no nr row index id name label comment comments note notes remark remarks description owner author user "
        "project application app source date year ticket priority time timems ms runtime gflops memory elements total"},
};

std::size_t characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0U) != 0x80U; }));
}

std::size_t start_of(std::string_view word, std::string_view line) {
  return characters(line.substr(0, static_cast<std::size_t>(word.data() - line.data())));
}

std::vector<HeaderColumn> delimited_columns(std::string_view line, char separator) {
  const auto cells = split_cells(line, separator).value_or(Cells{});
  if (std::ranges::any_of(cells, starts_with_digit)) return {};
  return {cells.begin(), cells.end()};
}

/// Whether `word` goes on with the name before it, as in "batch size" and "nx (px)".
bool continues_name(std::string_view name, std::string_view word) {
  if (word.starts_with('(') || word.starts_with('[')) return true;
  const HeaderColumn joined(fmt::format("{}{}", name, word));
  return joined.unit.empty() && (joined.is_read() || joined.role == Role::note);
}

/// Every name must be known, or any sentence that holds the word "size" would be a header.
std::vector<HeaderColumn> aligned_columns(std::string_view line) {
  std::vector<std::string_view> names;
  for (const auto word : split_at_blanks(line)) {
    if (!names.empty() && names.back().end() + 1 == word.begin() && continues_name(names.back(), word)) {
      names.back() = {names.back().begin(), word.end()};
    } else {
      names.push_back(word);
    }
  }
  std::vector<HeaderColumn> columns;
  for (const auto name : names) {
    columns.emplace_back(name).start = start_of(name, line);
    if (columns.back().role == Role::unknown) return {};
  }
  return columns;
}

/// How well a separator explains a line.
std::pair<std::ptrdiff_t, std::size_t> merit(const std::vector<HeaderColumn>& columns) {
  if (std::ranges::none_of(columns, &HeaderColumn::holds_size)) return {};
  return {std::ranges::count_if(columns, [](const HeaderColumn& one) { return one.role != Role::unknown; }),
          columns.size()};
}

/// Each word in the column whose name it stands under. None if a word is under no name or under two.
std::optional<Cells> cells_by_position(const std::vector<HeaderColumn>& columns, std::string_view row) {
  Cells cells(columns.size());
  auto column = columns.begin();
  for (const auto word : split_at_blanks(row)) {
    const auto start = start_of(word, row);
    const auto under = [&](const HeaderColumn& one) {
      return start < one.start + characters(one.name) && one.start < start + characters(word);
    };
    const auto hits = std::ranges::count_if(columns, under);
    if (hits == 1) column = std::ranges::find_if(columns, under);
    auto& cell = cells[static_cast<std::size_t>(column - columns.begin())];
    const bool continues_note = hits == 0 && column->role == Role::note && column + 1 == columns.end();
    if (!continues_note && (hits != 1 || (!cell.empty() && column->is_read()))) return std::nullopt;
    cell += word;
  }
  return cells;
}

/// A word a column, from the left. A short row can be read only if it is plain which cells it lacks.
Cells cells_by_order(const std::vector<HeaderColumn>& columns, std::string_view row) {
  refuse_thousands(row);
  const auto words = split_at_blanks(row);
  Cells cells(words.begin(), words.end());
  const auto ends_in_note = columns.back().role == Role::note;
  const auto is_axis = [](const HeaderColumn& one) { return one.role <= Role::nz; };
  const auto needed = columns.end() - (ends_in_note ? 1 : 0);
  const bool only_axes = std::all_of(columns.begin(), needed, is_axis) && columns.front().role == Role::nx;
  if (std::ssize(cells) < needed - columns.begin() && cells.size() > 1 && !only_axes) {
    refuse_text(trim(row), "has fewer cells than the header. Put each under its name, or write - for an empty one.");
  }
  if (ends_in_note) cells.resize(columns.size());
  return cells;
}

}  // namespace

HeaderColumn::HeaderColumn(std::string_view heading) : name(heading) {
  const auto bracket = std::min(heading.find_first_of("(["), heading.size());
  unit = heading.substr(bracket);
  const auto keyword = as_keyword(heading.substr(0, bracket));
  for (const auto& names : column_names) {
    if (is_among(keyword, names.keywords)) role = names.role;
  }
  for (const auto* part : {"batch", "precision", "stride", "inplace"}) {
    if (role == Role::unknown && keyword.find(part) != std::string::npos) role = Role::unsupported;
  }
}

std::optional<TableHeader> TableHeader::read(std::string_view line, std::optional<char> declared) {
  constexpr std::size_t longest_header = 4096;
  if (line.size() > longest_header) return std::nullopt;
  TableHeader best;
  const auto separators = (declared ? std::string(1, *declared) : "") + std::string(cell_separators) + " ";
  for (const char separator : separators) {
    auto columns = separator == ' ' ? aligned_columns(line) : delimited_columns(line, separator);
    if (merit(columns) > merit(best.columns)) best = {.columns = std::move(columns), .separator = separator};
  }
  // Under a lone "Sizes", commas and blanks belong to the shapes.
  if (best.columns.size() == 1 && best.columns.front().role == Role::shape) best.separator = '\t';
  return best.columns.empty() ? std::nullopt : std::optional(best);
}

void TableHeader::check() const {
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    if (!column->holds_numbers()) continue;
    if (!column->unit.empty() && !is_counting_unit(column->unit)) {
      refuse_text(column->name, "has a unit that may change its numbers. Give plain counts, and remove the unit.");
    }
    const auto rival = std::find_if(columns.begin(), column, [&](const HeaderColumn& other) {
      return other.role == column->role || std::max(other.role, column->role) == Role::shape;
    });
    if (rival != column) {
      refuse_text(rival->name, fmt::format("and \"{}\" name the same thing. Keep one column.", abridged(column->name)));
    }
  }
}

std::vector<std::string> TableHeader::cells_of(std::string_view row) const {
  if (separator == ' ') row = row.substr(0, row.find(" # "));
  auto cells = separator == ' ' ? cells_by_position(columns, row) : split_cells(row, separator);
  if (!cells && separator == ' ') cells = cells_by_order(columns, row);
  if (!cells) refuse_text(trim(row), "has a quoted cell that does not end at its closing quote");
  cells->resize(std::max(cells->size(), columns.size()));
  return *cells;
}

bool is_counting_unit(std::string_view text) {
  auto word = as_keyword(text);
  std::erase_if(word, [](char c) { return c == '(' || c == ')' || c == '[' || c == ']'; });
  return word.empty() ||
         is_among(word, "# count points pts samples elements cells px pixel pixels voxels transforms pcs optional");
}

}  // namespace gpuqual
