#include <fmt/core.h>

#include "report/comparison_page.hpp"
#include "report/escape.hpp"
#include "report/page.hpp"

namespace gpuqual {
namespace {

std::string heading(std::string_view title) { return fmt::format("\n## {}\n\n", markdown_text(title)); }

std::string bullets(const std::vector<std::string>& items) {
  std::string text = items.empty() ? "" : "\n";
  for (const auto& item : items) text += fmt::format("- {}\n", markdown_text(item));
  return text;
}

std::string table_row(const Table& table, auto&& cell_of) {
  std::string text = "|";
  for (const auto& column : table.columns) text += fmt::format(" {} |", cell_of(column));
  return text + '\n';
}

std::string table_section(std::string_view title, const Table& table) {
  if (table.rows() == 0) return {};
  auto text = heading(title);
  text += table_row(table, [](const Column& column) { return markdown_text(column.heading); });
  text += table_row(table, [](const Column& column) { return column.numeric ? "--:" : "---"; });
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += table_row(table, [&](const Column& column) { return markdown_text(column.cells[row]); });
  }
  return text + bullets(table.legend);
}

std::string problem_section(const ProblemList& list) {
  auto text = heading(list.title);
  for (const auto& problem : list.problems) {
    text += fmt::format("- {}\n", markdown_text(problem.text));
    // Nothing within an indented code block can end it.
    if (!problem.repeat.empty()) text += fmt::format("\n      {}\n\n", plain_text(problem.repeat));
    for (const auto& detail : problem.details) text += fmt::format("  - {}\n", markdown_text(detail));
  }
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

}  // namespace

std::string markdown_page(const Page& page) {
  auto text = fmt::format("# {}\n\n**{}**\n", markdown_text(page.title), markdown_text(page.verdict.line));
  text += bullets(page.verdict.notes);
  for (const auto& list : page.problems) text += problem_section(list);
  return text + table_section("Cases", page.cases) + table_section("Machine", page.machine);
}

std::string markdown_page(const ComparisonPage& page) {
  auto text = fmt::format("**{}**\n", markdown_text(page.verdict));
  text += page.differences.rows() > 0 ? table_section("What differs", page.differences)
                                      : "\nThe machines differ in nothing that is recorded.\n";
  for (const auto& list : page.lists) text += problem_section(list);
  return page.notes.empty() ? text : text + "\n## Notes\n" + bullets(page.notes);
}

}  // namespace gpuqual
