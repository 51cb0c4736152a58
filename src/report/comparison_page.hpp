#pragma once

#include "report/comparison_report.hpp"
#include "report/problems.hpp"
#include "report/table.hpp"

namespace gpuqual {

/// What the terminal, the Markdown and the HTML all say.
struct ComparisonPage {
  std::string verdict;
  Table differences;
  std::vector<ProblemList> lists;
  std::vector<std::string> notes;
};

/// Its case and its detail.
std::string finding_line(const Finding& finding);
/// Of the list that it stands in.
std::string heading_of(const Finding& finding);

/// Copies of both, redacted.
std::pair<Comparison, RepeatCommand> fit_to_publish(Comparison comparison, const RepeatCommand& repeat,
                                                    Privacy privacy);

/// A list shows `most` groups, and a group `most` findings.
ComparisonPage page_of(const Comparison& comparison, const RepeatCommand& repeat, std::size_t most, Privacy privacy);

/// The items in which the machines differ, with a column for each run. It names neither a host nor a card's UUID.
Table machine_differences(const Sides& sides, Privacy privacy);

std::string terminal_page(const ComparisonPage& page);
std::string markdown_page(const ComparisonPage& page);
/// These two list every finding.
std::string comparison_json(const Comparison& comparison, const RepeatCommand& repeat);
std::string comparison_junit(const Comparison& comparison, const RepeatCommand& repeat);

}  // namespace gpuqual
