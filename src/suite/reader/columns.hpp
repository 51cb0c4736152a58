#pragma once

#include <cstdint>

#include "suite/reader/cells.hpp"

namespace gpuqual {

/// One column of a table of sizes, as its heading describes it.
struct SizeColumn {
  /// An `unsupported` column, such as stride, changes the work in a way that only a case id can express.
  enum Role : std::uint8_t { nx, ny, nz, shape, batch, rank, transform, inplace, inverse, unsupported, note, unknown };

  explicit SizeColumn(std::string_view heading);

  [[nodiscard]] bool holds_size() const { return role == nx || role == shape; }
  [[nodiscard]] bool holds_numbers() const { return role <= rank; }
  [[nodiscard]] bool is_read() const { return role < unsupported; }

  std::string name;
  Role role = unknown;
  /// True for width, height and depth. They have the roles nx, ny and nz, but count from the fastest axis.
  bool is_image_axis = false;
  std::size_t start = 0;  ///< The heading's offset in characters, if spaces separate the columns.
};

using SizeColumns = std::vector<SizeColumn>;

/// The columns that `line` names. A line that names no size column, or has a number as a heading, names none.
SizeColumns read_columns(std::string_view line, char separator);
/// Throws UsageError if two columns conflict, or if a unit could change a column's numbers.
void check_columns(const SizeColumns& columns);
/// Assigns the words of a space-separated row to the columns. Throws UsageError if the assignment is ambiguous.
Cells aligned_cells(const SizeColumns& columns, std::string_view row);
/// True for a unit that only says that something is counted, such as `points` or `[px]`, and for no unit.
bool is_counting_unit(std::string_view text);

}  // namespace gpuqual
