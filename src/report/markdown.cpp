#include "report/document.hpp"

#include <fmt/format.h>

#include "report/escape.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

bool is_bold(Tone tone) { return tone != Tone::plain && tone != Tone::faint; }

std::string styled(std::string text, Tone tone, const Link* link) {
  if (text.empty()) return text;
  if (link != nullptr && link->to == Link::To::page) text = fmt::format("[{}]({})", text, markdown_file(link->name));
  return is_bold(tone) ? fmt::format("**{}**", text) : text;
}

std::string cell_of(const Column& column, std::size_t row) {
  const auto& text = column.cells[row];
  const bool as_code = column.style == Column::Style::id && !text.empty() &&
                       text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_./=") == std::string::npos;
  return styled(as_code ? '`' + text + '`' : markdown_text(text), column.tone_at(row), column.link_at(row));
}

std::string table_row(const Table& table, const auto& text_of) {
  std::string text = "|";
  for (const auto& column : table.columns) text += fmt::format(" {} |", text_of(column));
  return text + '\n';
}

// Each block starts with the empty line that separates it from the previous one.

std::string opening_of(const std::string& title) {
  return title.empty() ? "\n" : fmt::format("\n### {}\n\n", markdown_text(title));
}

std::string block_of(const Paragraph& paragraph) {
  if (paragraph.text.empty()) return {};
  return fmt::format("\n{}\n", styled(markdown_text(paragraph.text), paragraph.tone, &paragraph.link));
}

std::string block_of(const Bullets& bullets) {
  std::string text = bullets.items.empty() ? "" : "\n";
  for (const auto& item : bullets.items) text += fmt::format("- {}\n", markdown_text(item));
  return text;
}

/// An indented code block is used because, unlike a fenced one, no text inside it can end it.
std::string block_of(const Command& command) { return fmt::format("\n    {}\n", printable(command.text)); }

std::string command_in_item(const std::string& command) { return fmt::format("\n      {}\n\n", printable(command)); }

std::string block_of(const Problems& problems) {
  auto text = opening_of(problems.title);
  for (const auto& problem : problems.items) {
    text += fmt::format("- {}\n", markdown_text(problem.text));
    if (!problem.repeat.empty()) text += command_in_item(problem.repeat);
    for (const auto& detail : problem.details) text += fmt::format("  - {}\n", markdown_text(detail.text));
  }
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string block_of(const RowList& rows) {
  if (rows.items.empty()) return {};
  auto text = opening_of(rows.title);
  for (const auto& row : rows.items) {
    text += fmt::format("- **{}:** {}\n", markdown_text(row.label), markdown_text(row.text));
    if (!row.repeat.empty()) text += command_in_item(row.repeat);
  }
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string block_of(const Summary& summary) {
  return block_of(
             Paragraph{fmt::format("{}: {}", word_for(summary.status), summary.subject), tone_of(summary.status)}) +
         block_of(RowList{.items = summary.all_rows()});
}

std::string folded(std::string_view title, std::string_view body, bool open = false) {
  return fmt::format("\n<details{}><summary>{}</summary>\n{}\n</details>\n", open ? " open" : "", markup_text(title),
                     body);
}

std::string block_of(const Table& table) {
  if (table.rows() == 0) return {};
  auto text = opening_of(table.title);
  text += table_row(table, [](const Column& column) {
    return markdown_text(column.subheading.empty() ? column.heading : column.heading + ", " + column.subheading);
  });
  text += table_row(table, [](const Column& column) { return column.numeric() ? "--:" : "---"; });
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += table_row(table, [&](const Column& column) { return cell_of(column, row); });
  }
  return text + block_of(Bullets{table.legend});
}

std::string block_of(const Gallery& gallery) {
  std::string text;
  for (const auto& plot : gallery.plots) {
    text += fmt::format("\n![{}]({})\n", markdown_text(plot.title), plot_file(plot));
    text += block_of(Paragraph{plot.caption});
  }
  return text;
}

std::string block_of(const Galleries& galleries) {
  if (galleries.choices.size() == 1) return block_of(galleries.choices.front().gallery);
  std::string text;
  for (std::size_t index = 0; index < galleries.choices.size(); ++index) {
    const auto& [label, gallery] = galleries.choices[index];
    text += folded(label, block_of(gallery), index == galleries.first_shown);
  }
  return text;
}

std::string block_of(const Grid& grid) {
  std::string text;
  for (const auto& table : grid.excerpts) text += block_of(table);
  return text;
}

}  // namespace

std::string markdown_of(const Page& page) {
  auto text = page.title.empty() ? "" : fmt::format("\n# {}\n", markdown_text(page.title));
  for (const auto& section : page.sections) {
    std::string body;
    for (const auto& block : section.blocks) body += std::visit([](const auto& one) { return block_of(one); }, block);
    if (body.empty()) continue;
    if (!section.folded && !section.title.empty()) text += fmt::format("\n## {}\n", markdown_text(section.title));
    text += section.folded ? folded(section.title, body) : body;
  }
  return text.erase(0, 1);
}

std::string markdown_file(std::string_view page_name) {
  return fmt::format("{}.md", page_name == "index" ? "README" : page_name);
}

std::string plot_file(const Plot& plot) { return fmt::format("plots/{}.svg", plot.name); }

}  // namespace gpuqual
