#include "suite/reader/columns.hpp"

#include <algorithm>
#include <array>

#include "suite/reader/size_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// The headings of each role, in the order of SizeColumn::Role.
constexpr std::array<std::string_view, SizeColumn::unknown> known_headings{
    "nx x n n1 dim1 sizex xsize length lengths fftlength",
    "ny y n2 dim2 sizey ysize",
    "nz z n3 dim3 sizez zsize",
    "size sizes fftsize fftsizes shape shapes extent extents",
    "batch batches batchsize batchcount nbatch howmany",
    "rank ndim",
    "kind type transform transformtype ffttype precision prec dtype datatype direction placement mode",
    "inplace",
    "inverse",
    "stride istride ostride dist idist odist inembed onembed layout order axis axes padding normalization "
    "normalisation norm callback impl library backend family routine unit units",
    "# no nr row index id name label comment comments note notes remark remarks description owner author user "
    "project application app source date year ticket priority time timems ms runtime gflops memory elements total"};

/// The headings of an image's axes, from the fastest to the slowest.
constexpr std::array<std::string_view, 3> image_headings{"width w imagewidth cols columns ncols numcols",
                                                         "height h imageheight rows nrows numrows",
                                                         "depth d slices nslices planes"};

std::size_t utf8_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0U) != 0x80U; }));
}

std::size_t offset_of(std::string_view word, std::string_view line) {
  return utf8_length({line.begin(), word.begin()});
}

/// Every heading must be a known one here, or any sentence with the word "size" would be a header.
SizeColumns aligned_columns(std::string_view line) {
  SizeColumns columns;
  for (const auto word : split_words(line)) {
    SizeColumn column(word);
    column.start = offset_of(word, line);
    // A heading may go on after one space, as in "batch size" and "nx (px)".
    if (!columns.empty() && columns.back().start + utf8_length(columns.back().name) + 1 == column.start) {
      SizeColumn joined(columns.back().name + " " + column.name);
      joined.start = columns.back().start;
      const bool is_known = !has_any(joined.name, "([") && (joined.is_read() || joined.role == SizeColumn::note);
      if (is_known || has_only(word.substr(0, 1), "([")) {
        columns.back() = joined;
        continue;
      }
    }
    columns.push_back(column);
  }
  return std::ranges::count(columns, SizeColumn::unknown, &SizeColumn::role) > 0 ? SizeColumns{} : columns;
}

/// Puts each word in the column whose heading it is under. Returns no cells if a word is under none or under two.
Cells cells_by_position(const SizeColumns& columns, std::string_view row) {
  Cells cells(columns.size());
  for (const auto word : split_words(row)) {
    const auto start = offset_of(word, row);
    const auto is_under = [&](const SizeColumn& one) {
      return start < one.start + utf8_length(one.name) && one.start < start + utf8_length(word);
    };
    if (columns.back().role == SizeColumn::note && !cells.back().empty()) break;
    if (std::ranges::count_if(columns, is_under) != 1) return {};
    const auto index = static_cast<std::size_t>(std::ranges::find_if(columns, is_under) - columns.begin());
    if (!cells[index].empty() && columns[index].is_read()) return {};
    cells[index] += word;
  }
  return cells;
}

}  // namespace

SizeColumn::SizeColumn(std::string_view heading) : name(heading) {
  const auto bare = lower_case(heading.substr(0, heading.find_first_of("([")));
  const auto role_in = [&](const auto& headings) {
    return static_cast<Role>(std::ranges::find_if(headings, [&](auto list) { return is_keyword(bare, list); }) -
                             headings.begin());
  };
  is_image_axis = role_in(image_headings) <= nz;
  role = is_image_axis ? role_in(image_headings) : role_in(known_headings);
  for (const auto* part : {"batch", "precision", "stride", "inplace", "in-place", "in place"}) {
    if (role == unknown && bare.find(part) != std::string::npos) role = unsupported;
  }
}

SizeColumns read_columns(std::string_view line, char separator) {
  const auto cells = split_cells(line, separator);
  if (std::ranges::any_of(cells, starts_with_digit)) return {};
  const auto columns = separator == ' ' ? aligned_columns(line) : SizeColumns(cells.begin(), cells.end());
  return std::ranges::any_of(columns, &SizeColumn::holds_size) ? columns : SizeColumns{};
}

void check_columns(const SizeColumns& columns) {
  for (auto column = columns.begin(); column != columns.end(); ++column) {
    if (!column->holds_numbers()) continue;
    if (has_any(column->name, "([") && !is_counting_unit(column->name.substr(column->name.find_first_of("([")))) {
      refuse_text(column->name, "has a unit that may change its numbers. Give plain counts, and remove the unit.");
    }
    for (auto other = columns.begin(); other != column; ++other) {
      if (std::max(other->role, column->role) <= SizeColumn::nz && other->is_image_axis != column->is_image_axis) {
        refuse_text(other->name, "and \"" + abridged(column->name) +
                                     "\" name axes in two ways. Use either nx, ny and nz, or width, height and depth.");
      }
      if (other->role != column->role && std::max(other->role, column->role) != SizeColumn::shape) continue;
      refuse_text(other->name, "and \"" + abridged(column->name) + "\" name the same thing. Keep one column.");
    }
  }
}

Cells aligned_cells(const SizeColumns& columns, std::string_view row) {
  if (auto cells = cells_by_position(columns, row); !cells.empty()) return cells;
  refuse_thousands(row);
  auto cells = split_cells(row, ' ');
  const bool ends_in_note = columns.back().role == SizeColumn::note;
  const auto required = columns.end() - (ends_in_note ? 1 : 0);
  // A short row is ambiguous, unless it can lack only its last axes.
  const bool only_axes = std::all_of(columns.begin(), required, [](auto& one) { return one.role <= SizeColumn::nz; });
  if (std::ssize(cells) < required - columns.begin() && cells.size() > 1 && !(only_axes && columns[0].holds_size())) {
    refuse_text(trim(row), "has fewer cells than the header. Put each under its name, or write - for an empty one.");
  }
  if (ends_in_note) cells.resize(columns.size());
  return cells;
}

bool is_counting_unit(std::string_view text) {
  return std::ranges::all_of(split_words(text, "()[] -"), [](auto word) {
    return is_keyword(word, "# count points pts samples elements cells px pixel pixels voxels transforms pcs optional");
  });
}

}  // namespace gpuqual
