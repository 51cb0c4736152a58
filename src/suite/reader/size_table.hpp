#pragma once

#include <map>
#include <optional>

#include "suite/reader/columns.hpp"

namespace gpuqual {

/// Turns the rows under one header into patterns. Throws UsageError for a row that is wrong or ambiguous.
class SizeTable {
 public:
  /// The table that `line` starts, or nullopt if the line is not a header.
  static std::optional<SizeTable> from_header(std::string_view line);

  /// The patterns of the next row. A row of units, a total and a remark have none.
  std::vector<std::string> read(std::string_view row);
  [[nodiscard]] bool has_rows() const { return rows_ > 0; }
  /// True if the line has a number in a column that is read, and so could be a row.
  [[nodiscard]] bool has_number(std::string_view line) const;
  /// Refuses a title that has a size in the size column, or that sets something for all rows, as `Batch: 8` does.
  void check_title(std::string_view line) const;
  /// Refuses a comment whose # could instead be part of the first cell of a row.
  void check_comment(std::string_view line) const;

  SizeColumns columns;

 private:
  using Numbers = std::map<SizeColumn::Role, std::string>;

  [[nodiscard]] Cells cells_of(std::string_view row) const;
  [[nodiscard]] bool is_skipped(const Cells& cells) const;
  [[nodiscard]] Numbers numbers_of(const Cells& cells) const;
  [[nodiscard]] bool are_sums(const Numbers& numbers) const;
  void check_ignored(std::size_t index, const std::string& cell) const;

  char separator_ = ',';
  std::size_t size_column_ = 0;
  std::size_t rows_ = 0;
  std::map<SizeColumn::Role, std::uint64_t> sums_;
};

}  // namespace gpuqual
