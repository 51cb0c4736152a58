#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace gpuqual {

/// Writes the JSON from which grid.js shows a table. A row is a case, and has the same columns for each group.
class GridData {
 public:
  struct Field {
    std::string_view heading;
    Column::Style style = Column::Style::number;
    std::string_view blank = "–";  ///< Stands for an empty value.
  };

  /// Some of the columns.
  struct View {
    std::string_view name;
    std::vector<std::size_t> columns;
    std::string_view blank;  ///< Stands for them if all are empty.
  };

  /// The rows that have a tag; all of them for an empty one.
  struct Subset {
    std::string_view name;
    std::string_view tag;
  };

  struct Layout {
    /// Each with a name, which may be empty, and a detail.
    std::vector<std::pair<std::string, std::string>> groups{{}};
    std::vector<Field> columns;
    std::vector<View> views;
    std::string_view first_view;
    std::vector<Subset> subsets;
  };

  explicit GridData(const Layout& layout);

  /// Then comes one of the next three for each group.
  void add_row(std::string_view id, std::string_view tags);
  /// `why_blank` stands for an empty first value, or for a view of that and other empty ones.
  void add_values(const std::vector<std::string>& values, std::string_view why_blank = "");
  void add_outcome(std::string_view outcome, std::string_view reason);
  void add_absence();

  std::string json() &&;

 private:
  std::string json_;
  bool has_rows_ = false;
};

}  // namespace gpuqual
