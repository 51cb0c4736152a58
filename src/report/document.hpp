#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "report/plot/plot.hpp"
#include "report/table.hpp"
#include "report/verdict_text.hpp"

// The content of a report's pages, independent of format. All text is plain, and each renderer escapes it.
namespace gpuqual {

struct ProblemDetail {
  std::string text;
  std::string id;  ///< The id of the case that `text` starts with, or empty.
};

struct Problem {
  std::string text;
  std::string id;      ///< The id of the case that `text` starts with, or empty.
  std::string repeat;  ///< The command that reproduces the problem, or empty.
  std::vector<ProblemDetail> details;
};

struct ProblemList {
  std::string title;
  std::vector<Problem> problems;
};

struct Paragraph {
  std::string text;
  Tone tone = Tone::plain;
  Link link;
};

struct Bullets {
  std::vector<std::string> items;
};

struct Command {
  std::string text;
};

struct Problems {
  std::vector<Problem> items;
  std::string title;  ///< Empty if the section's title is enough.
};

/// One labelled statement, such as "Speed" and "4 slower, 87 unchanged".
struct Row {
  std::string label;
  std::string text;
  Tone tone = Tone::plain;  ///< The tone of the label.
  std::string id;           ///< The id of a case that `text` mentions, or empty.
  std::string repeat;       ///< The command that reproduces the problem, or empty.
};

struct RowList {
  std::string title;  ///< May be empty.
  std::vector<Row> items;
  bool whole_lines = false;  ///< True if a log gets each row on one line, so that grep finds the whole of it.
};

/// The answer with which every report opens: the verdict, what it is about, and the few facts that decide it.
struct Summary {
  VerdictStatus status = VerdictStatus::fail;
  std::string subject;  ///< Such as "CUDA 12.0 -> 13.0 on NVIDIA H200, driver 580.178.04".
  std::vector<Row> rows;
  std::string next;  ///< What the reader should do now.

  /// Adds a row that joins the clauses with semicolons, unless there are none.
  void add(std::string label, const std::vector<std::string>& clauses, Tone tone = Tone::plain);
  /// Returns `rows`, followed by a row for `next`.
  [[nodiscard]] std::vector<Row> all_rows() const;
  [[nodiscard]] Summary redacted(const Redactor& redactor) const;
};

struct Gallery {
  std::vector<Plot> plots;
};

/// The same plots for each of several runs, of which the reader sees one at a time.
struct Galleries {
  struct Choice {
    std::string label;
    Gallery gallery;
  };

  std::vector<Choice> choices;
  std::size_t first_shown = 0;
};

/// A table that may be too long for a page. With JavaScript, grid.js loads its data and sorts, filters and pages it.
struct Grid {
  std::string part;  ///< The name under which grid.js loads the data.
  std::vector<std::string> legend;
  std::vector<Table> excerpts;  ///< Static tables, shown instead in Markdown or without JavaScript.
};

using PageBlock =
    std::variant<Paragraph, Bullets, Command, Problems, RowList, Summary, Table, Gallery, Galleries, Grid>;

struct Section {
  std::string title;  ///< May be empty.
  std::vector<PageBlock> blocks;
  bool half_width = false;
  bool folded = false;  ///< True if the reader sees only the title until they open it, or give `--verbose`.
};

struct Page {
  std::string name;   ///< The file name without its extension: letters, digits and hyphens.
  std::string label;  ///< The page's label in the menu.
  std::string title;  ///< May be empty.
  std::vector<Section> sections;
};

Tone tone_of(VerdictStatus status);

/// Returns a section without a title that holds the summary, followed by the lists.
Section opening_section(const Summary& summary, const std::vector<RowList>& lists);

/// Whether each HTML page has its own file, or all pages share one.
enum class HtmlLayout : std::uint8_t { files, one_file };

/// Renders a page's title and sections as HTML, for a <body> that has the site's style sheet and scripts.
std::string html_of(const Page& page, HtmlLayout layout);

/// Returns the `href` of a link.
std::string address_of(const Link& link, HtmlLayout layout);

/// Renders a page as GitHub-flavoured Markdown.
std::string markdown_of(const Page& page);

/// These two return the relative paths at which the Markdown links to a page and to a plot.
std::string markdown_file(std::string_view page_name);
std::string plot_file(const Plot& plot);

}  // namespace gpuqual
