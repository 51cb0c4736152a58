#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace gpuqual {

struct Column {
  std::string heading;
  bool numeric = false;  ///< Aligned to the right.
  std::vector<std::string> cells;
};

/// Text as it is to be read. Whoever renders it escapes it.
struct Table {
  std::vector<Column> columns;      ///< All of one length.
  std::vector<std::string> legend;  ///< Sentences that go below it.

  [[nodiscard]] std::size_t rows() const { return columns.empty() ? 0 : columns.front().cells.size(); }
};

}  // namespace gpuqual
