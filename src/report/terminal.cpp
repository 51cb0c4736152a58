#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "analysis/verdict.hpp"
#include "report/case_table.hpp"
#include "report/comparison_page.hpp"
#include "report/document.hpp"
#include "report/escape.hpp"
#include "report/machine_table.hpp"
#include "report/report.hpp"
#include "report/run_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view column_gap = "  ";

std::size_t width_of(const Column& column) {
  std::size_t width = column.heading.size();
  for (const auto& cell : column.cells) width = std::max(width, cell.size());
  return width;
}

constexpr std::size_t terminal_columns = 130;
constexpr std::size_t max_terminal_rows = 150;
constexpr std::size_t max_problems = 10;

/// Drops the least important columns until the table fits. An id is never cut, since it is needed to rerun the case.
Table fitting_table(const CaseResults& cases) {
  for (const auto detail : {Detail::wide, Detail::narrow}) {
    auto table = case_table(cases, detail, max_terminal_rows);
    if (aligned_lines(table).front().size() <= terminal_columns) return table;
  }
  return case_table(cases, Detail::least, max_terminal_rows);
}

std::string list_text(const ProblemList& list) {
  auto text = list.title.empty() ? "" : line_of(list.title + ":");
  for (const auto& problem : list.problems) {
    text += line_of("  " + problem.text);
    for (const auto& detail : problem.details) text += line_of("    " + detail.text);
    if (!problem.repeat.empty()) text += line_of("    repeat: " + problem.repeat);
  }
  return text + '\n';
}

std::string block_text(const PageBlock& block) {
  if (const auto* paragraph = std::get_if<Paragraph>(&block)) return line_of(paragraph->text) + '\n';
  if (const auto* table = std::get_if<Table>(&block)) return table_text(*table);
  if (const auto* problems = std::get_if<Problems>(&block)) return list_text({problems->title, problems->items});
  std::string text;
  if (const auto* bullets = std::get_if<Bullets>(&block)) {
    for (const auto& item : bullets->items) text += line_of(item);
  }
  return text;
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
      if (&column != &table.columns.front()) lines[i] += column_gap;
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

std::string machine_text(const Machine& machine) {
  const auto lines = aligned_lines(machine_table(machine));
  std::string text;
  for (std::size_t row = 1; row < lines.size(); ++row) text += line_of(lines[row]);
  return text;
}

std::string terminal_report(const RunResult& run, const Verdict& verdict) {
  const auto& cases = run.cases;
  const auto worded = run_text(run, verdict, Privacy::keep);
  auto text = line_of(machine_line(run)) + '\n' + table_text(fitting_table(cases));
  for (const auto& list : problem_lists(cases, max_problems)) text += list_text(list);
  for (const auto& note : worded.notes) text += line_of(note);
  return text + line_of(worded.fitness) + line_of(worded.verdict.line());
}

std::string terminal_text(const std::vector<Section>& sections) {
  std::string text;
  for (const auto& section : sections) {
    if (!section.title.empty()) text += line_of(section.title + ':');
    for (const auto& block : section.blocks) text += block_text(block);
  }
  return text;
}

std::string terminal_page(const ComparisonPage& page) {
  const auto& columns = page.differences.columns;
  // Paths are too long to stand side by side.
  ProblemList differences{.title = "What differs"};
  for (std::size_t row = 0; row < page.differences.rows(); ++row) {
    differences.problems.push_back(
        {.text = fmt::format("{}: {} -> {}", columns[0].cells[row], columns[1].cells[row], columns[2].cells[row])});
  }
  if (differences.problems.empty()) differences.problems.push_back({.text = "no difference was recorded"});
  auto text = line_of(page.verdict.line()) + '\n' + list_text(differences);
  for (const auto& list : page.lists) text += list_text(list);
  for (const auto& note : page.notes) text += line_of(note);
  return text;
}

}  // namespace gpuqual
