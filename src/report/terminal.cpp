#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "analysis/ranges.hpp"
#include "analysis/verdict.hpp"
#include "report/case_table.hpp"
#include "report/document.hpp"
#include "report/escape.hpp"
#include "report/machine_table.hpp"
#include "report/report.hpp"
#include "report/run_text.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

constexpr std::string_view column_gap = "  ";

/// Counts the characters of UTF-8 text, which are the bytes that do not continue another.
std::size_t width_of(std::string_view text) {
  return count_where(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80U; });
}

std::size_t width_of(const Column& column) {
  auto width = width_of(column.heading);
  for (const auto& cell : column.cells) width = std::max(width, width_of(cell));
  return width;
}

constexpr std::size_t max_table_columns = 130;

/// Drops the least important columns until the table fits. An id is never cut, since it is needed to rerun the case.
Table fitting_table(const CaseResults& cases, std::size_t max_rows) {
  for (const auto detail : {Detail::wide, Detail::narrow}) {
    auto table = case_table(cases, detail, max_rows);
    if (aligned_lines(table).front().size() <= max_table_columns) return table;
  }
  return case_table(cases, Detail::least, max_rows);
}

TextStyle style_of(Tone tone) {
  constexpr std::array styles{TextStyle::plain, TextStyle::green, TextStyle::red, TextStyle::yellow, TextStyle::faint};
  return styles.at(static_cast<std::size_t>(tone));
}

/// Renders the blocks of a page as text that fits a terminal. Each block ends with an empty line.
class TerminalWriter {
 public:
  explicit TerminalWriter(const Terminal& terminal) : terminal_(terminal) {}

  [[nodiscard]] std::string text_of(const Paragraph& paragraph) const { return wrapped(paragraph.text, 0) + '\n'; }
  [[nodiscard]] static std::string text_of(const Table& table) { return table_text(table); }

  [[nodiscard]] std::string text_of(const Bullets& bullets) const {
    std::string text;
    for (const auto& item : bullets.items) text += wrapped(item, 0);
    return text.empty() ? text : text + '\n';
  }

  /// The full lists are not wrapped, so that grep finds the whole of a finding.
  [[nodiscard]] std::string text_of(const Problems& problems) const {
    auto text = heading(problems.title);
    for (const auto& problem : problems.items) {
      text += line_of("  " + problem.text);
      for (const auto& detail : problem.details) text += line_of("    " + detail.text);
      if (!problem.repeat.empty()) text += line_of("    repeat: " + problem.repeat);
    }
    return text + '\n';
  }

  [[nodiscard]] std::string text_of(const RowList& rows) const {
    if (rows.items.empty()) return {};
    constexpr std::size_t min_label_width = 13;
    auto width = min_label_width;
    for (const auto& row : rows.items) width = std::max(width, row.label.size());
    auto text = heading(rows.title);
    for (const auto& row : rows.items) {
      text += "  " + terminal_.styled(printable(row.label), style_of(row.tone)) +
              std::string(width + 2 - row.label.size(), ' ');
      text += rows.whole_lines && !terminal_.interactive ? line_of(row.text) : wrapped(row.text, width + 4);
      if (!row.repeat.empty()) text += line_of(std::string(width + 4, ' ') + "repeat: " + row.repeat);
    }
    return text + '\n';
  }

  [[nodiscard]] std::string text_of(const Summary& summary) const {
    const auto word = word_for(summary.status);
    return terminal_.styled(word, style_of(tone_of(summary.status))) + "  " +
           wrapped(summary.subject, word.size() + 2) + text_of(RowList{.items = summary.all_rows()});
  }

  /// A terminal shows no plots.
  [[nodiscard]] static std::string text_of(const auto& /*other*/) { return {}; }

  [[nodiscard]] std::string heading(const std::string& title) const {
    return title.empty() ? "" : terminal_.styled(printable(title + ':'), TextStyle::bold) + '\n';
  }

 private:
  /// Returns the lines of a text that starts at column `indent`.
  [[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent) const {
    const auto line_width = std::clamp<std::size_t>(terminal_.columns, 60, Terminal().columns);
    std::string lines;
    auto column = indent;
    for (const auto& word : split(printable(text), ' ')) {
      if (column > indent) {
        const bool fits = column + 1 + word.size() <= line_width;
        lines += fits ? " " : '\n' + std::string(indent, ' ');
        column = fits ? column + 1 : indent;
      }
      lines += word;
      column += word.size();
    }
    return lines + '\n';
  }

  const Terminal& terminal_;
};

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

std::string verdict_line(const VerdictText& verdict, const Terminal& terminal) {
  const auto word = word_for(verdict.status);
  return terminal.styled(word, style_of(tone_of(verdict.status))) + line_of(verdict.line().substr(word.size()));
}

std::string terminal_text(const std::vector<Section>& sections, const Terminal& terminal) {
  const TerminalWriter writer(terminal);
  std::string text;
  for (const auto& section : sections) {
    if (!section.folded) text += writer.heading(section.title);
    for (const auto& block : section.blocks)
      text += std::visit([&](const auto& one) { return writer.text_of(one); }, block);
  }
  return text;
}

std::string terminal_report(const std::vector<Section>& sections, const VerdictText& verdict,
                            const Presentation& presentation) {
  std::vector<Section> shown;
  std::ranges::copy_if(sections, std::back_inserter(shown), [&](const Section& section) {
    return presentation.verbosity >= (section.folded ? Verbosity::verbose : Verbosity::normal);
  });
  return terminal_text(shown, presentation.terminal) + verdict_line(verdict, presentation.terminal);
}

std::string terminal_report(const RunResult& run, const Verdict& verdict, const Presentation& presentation) {
  constexpr std::size_t max_rows = 40;
  constexpr std::size_t max_verbose = 5000;
  const auto worded = run_text(run, verdict, Privacy::keep);
  auto text = verdict_line(worded.verdict, presentation.terminal);
  if (presentation.verbosity == Verbosity::quiet) return text;
  const bool verbose = presentation.verbosity == Verbosity::verbose;
  auto section = opening_section(worded.summary, verbose ? std::vector<RowList>() : worded.findings);
  // A table that needs scrolling would push the summary out of sight.
  if (auto table = fitting_table(run.cases, verbose ? max_verbose : max_rows + 1);
      verbose || table.rows() <= max_rows) {
    section.blocks.emplace_back(std::move(table));
  } else {
    section.blocks.emplace_back(
        Paragraph{"The time and memory of each case are in report.html and results.csv. --verbose prints them."});
  }
  if (verbose) {
    for (auto& list : problem_lists(run.cases, max_verbose))
      section.blocks.emplace_back(Problems{std::move(list.problems), list.title});
    section.blocks.emplace_back(Paragraph{machine_line(run)});
  }
  return terminal_text({section}, presentation.terminal) + line_of(worded.fitness) + text;
}

}  // namespace gpuqual
