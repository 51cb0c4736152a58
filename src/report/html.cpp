#include <fmt/core.h>

#include "core/exit_status.hpp"
#include "report/escape.hpp"
#include "report/page.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view head = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --text: #1f2328; --page: #fff; --rule: #d1d9e0;
        --pass: #1a7f37; --fail: #cf222e; --open: #9a6700; }
@media (prefers-color-scheme: dark) {
  :root { --text: #e6edf3; --page: #0d1117; --rule: #3d444d; --pass: #3fb950; --fail: #f85149; --open: #d29922; }
}
body { margin: 2rem; font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page); }
h1 { font-size: 1.4rem; }
h2 { font-size: 1.1rem; margin-top: 2rem; }
.pass, .fail, .open { font-weight: 600; }
.pass { color: var(--pass); }
.fail { color: var(--fail); }
.open { color: var(--open); }
.scroll, pre { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.2rem 0.6rem; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap; }
.number { text-align: right; }
</style>
)";

std::string element(std::string_view tag, std::string_view text, std::string_view style = "") {
  const auto attribute = style.empty() ? "" : fmt::format(" class=\"{}\"", style);
  return fmt::format("<{0}{1}>{2}</{0}>", tag, attribute, markup_text(text));
}

std::string_view verdict_style(int exit_status) {
  if (exit_status == exit_ok) return "pass";
  return exit_status == exit_no_verdict ? "open" : "fail";
}

std::string bullets(const std::vector<std::string>& items) {
  if (items.empty()) return {};
  std::string text = "<ul>\n";
  for (const auto& item : items) text += element("li", item) + '\n';
  return text + "</ul>\n";
}

std::string table_row(const Table& table, std::string_view tag, auto&& cell_of) {
  std::string text = "<tr>";
  for (const auto& column : table.columns) text += element(tag, cell_of(column), column.numeric ? "number" : "");
  return text + "</tr>\n";
}

std::string table_section(std::string_view title, const Table& table) {
  if (table.rows() == 0) return {};
  auto text = element("h2", title) + "\n<div class=\"scroll\"><table>\n";
  text += table_row(table, "th", [](const Column& column) { return column.heading; });
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += table_row(table, "td", [&](const Column& column) { return column.cells[row]; });
  }
  return text + "</table></div>\n" + bullets(table.legend);
}

std::string problem_section(const ProblemList& list) {
  auto text = element("h2", list.title) + "\n<ul>\n";
  for (const auto& problem : list.problems) {
    const auto repeat = problem.repeat.empty() ? "" : element("pre", problem.repeat);
    text += fmt::format("<li>{}{}</li>\n", markup_text(problem.text), repeat);
  }
  return text + "</ul>\n";
}

}  // namespace

std::string html_page(const Page& page) {
  auto text =
      fmt::format("{}{}\n</head>\n<body>\n{}\n{}\n", head, element("title", page.title), element("h1", page.title),
                  element("p", page.verdict.line, verdict_style(page.verdict.exit_status)));
  text += bullets(page.verdict.notes);
  for (const auto& list : page.problems) text += problem_section(list);
  return text + table_section("Cases", page.cases) + table_section("Machine", page.machine) + "</body>\n</html>\n";
}

}  // namespace gpuqual
