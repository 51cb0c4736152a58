#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "suite/reader/table_header.hpp"

namespace gpuqual {

/// The rows under one header. Its members throw UsageError for a row that is wrong or has two readings.
class SizeTable {
 public:
  explicit SizeTable(TableHeader header);

  /// The patterns that the next row stands for: none for a row of units or totals, or for a remark.
  std::vector<std::string> read(std::string_view row);

  [[nodiscard]] bool has_rows() const { return rows_ > 0; }
  /// Whether the line could be a row, by a number in a column that is read.
  [[nodiscard]] bool finds_number_in(std::string_view line) const;
  /// Refuses a line above the header that holds a size, or a setting for all rows such as `Batch: 8`.
  void check_title(std::string_view line) const;
  /// Refuses a line that starts with # if the sign may belong to its first cell.
  void check_comment(std::string_view line) const;

 private:
  using Cells = std::vector<std::string>;
  using Numbers = std::map<HeaderColumn::Role, std::string>;

  [[nodiscard]] Cells loose_cells(std::string_view line) const;
  [[nodiscard]] Cells cells_of(std::string_view row) const;
  [[nodiscard]] bool is_units(const Cells& cells) const;
  [[nodiscard]] bool is_remark(const Cells& cells) const;
  [[nodiscard]] bool is_totals(const Cells& cells) const;
  [[nodiscard]] Numbers numbers_of(const Cells& cells) const;
  [[nodiscard]] bool are_sums(const Numbers& numbers) const;
  void refuse_shape_in_one_cell(std::string_view row, const Cells& cells) const;
  void check_unread(std::size_t index, const std::string& cell) const;

  TableHeader header_;
  std::size_t size_column_;
  std::size_t rows_ = 0;
  std::map<HeaderColumn::Role, std::uint64_t> sums_;
};

}  // namespace gpuqual
