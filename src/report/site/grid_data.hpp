#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace gpuqual {

/// Writes the JSON for a grid.js table. Each row is a case, and repeats the same columns for each group (each run).
class GridData {
 public:
  struct Field {
    std::string_view heading;
    Column::Style style = Column::Style::number;
    std::string_view blank = "–";  ///< Shown in place of an empty value.
  };

  /// A selection of columns that the reader can choose.
  struct View {
    std::string_view name;
    std::vector<std::size_t> columns;
    std::string_view blank;  ///< Shown across the columns if all their values are empty.
  };

  /// A filter that selects the rows with a tag. An empty tag selects all rows.
  struct Subset {
    std::string_view name;
    std::string_view tag;
  };

  struct Layout {
    /// Each group has a heading, which may be empty, and a subheading.
    std::vector<std::pair<std::string, std::string>> groups{{}};
    std::vector<Field> columns;
    std::vector<View> views;
    std::string_view first_view;
    std::vector<Subset> subsets;
  };

  explicit GridData(const Layout& layout);

  /// Starts a row. The caller must then call one of the next three functions for each group.
  void add_row(std::string_view id, std::string_view tags);
  /// `why_blank` is shown in place of an empty first value, or across a view that includes it and is all empty.
  void add_values(const std::vector<std::string>& values, std::string_view why_blank = "");
  void add_outcome(std::string_view outcome, std::string_view reason);
  void add_absence();

  std::string json() &&;

 private:
  std::string json_;
  bool has_rows_ = false;
};

}  // namespace gpuqual
