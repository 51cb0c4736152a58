#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "report/plot/plot.hpp"
#include "report/problems.hpp"
#include "report/table.hpp"
#include "report/verdict_text.hpp"

// What a page says, whether it becomes HTML or Markdown. Text is as it is to be read, and the renderers escape it.
namespace gpuqual {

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
  std::string title;  ///< Empty if the section's own will do.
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

/// A table that may be too long for a page. Where scripts run it is sorted, filtered and paged from its own data.
struct Grid {
  std::string part;  ///< The name of that data.
  std::vector<std::string> legend;
  std::vector<Table> excerpts;  ///< Shown elsewhere.
};

using Block = std::variant<Paragraph, Bullets, Command, Problems, Table, Gallery, Galleries, Grid>;

struct Section {
  std::string title;  ///< May be empty.
  std::vector<Block> blocks;
  bool half_width = false;
};

struct Page {
  std::string name;   ///< Of its file, without an extension: letters, digits and hyphens.
  std::string label;  ///< In the menu.
  std::string title;  ///< May be empty.
  std::vector<Section> sections;
};

Tone tone_of(VerdictStatus status);

/// The headline of a verdict, and the rest.
std::pair<Paragraph, Paragraph> verdict_paragraphs(const VerdictText& verdict);

/// A section for each list.
void add_problem_sections(Page& page, const std::vector<ProblemList>& lists);

}  // namespace gpuqual
