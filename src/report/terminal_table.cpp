#include "report/terminal_table.hpp"

#include <fmt/format.h>

#include "report/escape.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view gap = "  ";

std::size_t width_of(const Column& column) {
  std::size_t width = column.heading.size();
  for (const auto& cell : column.cells) width = std::max(width, cell.size());
  return width;
}

}  // namespace

std::string line_of(std::string_view text) {
  auto line = printable(text);
  line.erase(line.find_last_not_of(' ') + 1);
  return line + '\n';
}

std::vector<std::string> aligned_lines(const Table& table) {
  std::vector<std::string> lines(table.rows() + 1);
  for (const auto& column : table.columns) {
    const auto width = width_of(column);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto& cell = i == 0 ? column.heading : column.cells[i - 1];
      if (&column != &table.columns.front()) lines[i] += gap;
      lines[i] += column.numeric() ? fmt::format("{:>{}}", cell, width) : fmt::format("{:<{}}", cell, width);
    }
  }
  return lines;
}

std::string table_text(const Table& table) {
  if (table.rows() == 0) return {};
  std::string text;
  for (const auto& line : aligned_lines(table)) text += line_of(line);
  if (!table.legend.empty()) text += '\n';
  for (const auto& line : table.legend) text += line_of(line);
  return text + '\n';
}

}  // namespace gpuqual
