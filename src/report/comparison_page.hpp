#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/redactor.hpp"
#include "report/comparison_report.hpp"
#include "report/document.hpp"
#include "report/grouping.hpp"
#include "report/table.hpp"
#include "report/verdict_text.hpp"

namespace gpuqual {

/// The text of a comparison, redacted as `Privacy` requires. It points into the comparison.
struct ComparisonText {
  ComparisonText(const Comparison& subject, const RepeatCommand& command, Privacy privacy);

  const Comparison& comparison;
  Redactor redactor;  ///< Redacts each finding's text, which is generated only if the finding is shown.
  RepeatCommand repeat;
  VerdictText verdict;
  Summary summary;
  Table differences;  ///< The differences between the two machines. It never shows a host name or a GPU UUID.
  std::vector<Group> groups;
  std::vector<std::string> notes;
};

/// Returns the main findings, a line each: the regressions by how much they matter, and then the rest.
std::vector<RowList> finding_rows(const ComparisonText& worded, bool with_commands);

/// Returns what the terminal, Markdown and HTML forms of a comparison share: a section with the summary and the main
/// findings, and a folded one with the details. That shows at most `most` groups in a list, and `most` findings in a
/// group.
std::vector<Section> sections_of(const ComparisonText& worded, std::size_t most);

/// The JSON and JUnit forms list every finding.
std::string comparison_json(const ComparisonText& worded);
std::string comparison_junit(const ComparisonText& worded);

}  // namespace gpuqual
