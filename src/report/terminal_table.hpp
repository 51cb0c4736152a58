#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/table.hpp"

namespace gpuqual {

/// Returns printable text without trailing spaces, followed by a newline.
std::string line_of(std::string_view text);
/// Returns the line of headings and then the rows, with the columns aligned.
std::vector<std::string> aligned_lines(const Table& table);
/// Renders a table with its legend and a final empty line. Returns "" if the table has no rows.
std::string table_text(const Table& table);

}  // namespace gpuqual
