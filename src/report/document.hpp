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

using PageBlock = std::variant<Paragraph, Bullets, Command, Problems, Table, Gallery, Galleries, Grid>;

struct Section {
  std::string title;  ///< May be empty.
  std::vector<PageBlock> blocks;
  bool half_width = false;
};

struct Page {
  std::string name;   ///< The file name without its extension: letters, digits and hyphens.
  std::string label;  ///< The page's label in the menu.
  std::string title;  ///< May be empty.
  std::vector<Section> sections;
};

Tone tone_of(VerdictStatus status);

/// Returns two paragraphs: the verdict's headline and its remaining clauses.
std::pair<Paragraph, Paragraph> verdict_paragraphs(const VerdictText& verdict);

void add_problem_sections(Page& page, const std::vector<ProblemList>& lists);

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
