#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/redactor.hpp"
#include "report/comparison_report.hpp"
#include "report/grouping.hpp"
#include "report/problems.hpp"
#include "report/table.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// A comparison in words, with what `Privacy` hides taken out. It points into the comparison.
struct WordedComparison {
  WordedComparison(const Comparison& subject, const RepeatCommand& command, Privacy privacy);

  const Comparison& comparison;
  Redactor redactor;  ///< For the text of each finding, which is made only when it is shown.
  RepeatCommand repeat;
  VerdictText verdict;
  Table differences;  ///< The items in which the machines differ. It names neither a host nor a GPU's UUID.
  std::vector<Group> groups;
  std::vector<std::string> notes;
};

/// What the terminal, the Markdown and the HTML all say.
struct ComparisonPage {
  VerdictText verdict;
  Table differences;
  std::vector<ProblemList> lists;
  std::vector<std::string> notes;
};

/// A list shows `most` groups, and a group `most` findings.
ComparisonPage page_of(const WordedComparison& worded, std::size_t most);

std::string terminal_page(const ComparisonPage& page);
std::string markdown_page(const ComparisonPage& page);

/// These two list every finding.
std::string comparison_json(const WordedComparison& worded);
std::string comparison_junit(const WordedComparison& worded);

}  // namespace gpuqual
