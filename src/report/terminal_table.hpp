#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace gpuqual {

/// With a line end, and without trailing blanks.
std::string line_of(std::string_view text);
/// The headings, then the rows.
std::vector<std::string> aligned_lines(const Table& table);
/// With its legend, and a blank line after it. Empty if it has no rows.
std::string table_text(const Table& table);

}  // namespace gpuqual
