#include "report/document.hpp"

#include "core/exit_status.hpp"

namespace gpuqual {

Tone tone_of_verdict(int exit_status) {
  if (exit_status == exit_ok) return Tone::good;
  return exit_status == exit_no_verdict ? Tone::open : Tone::bad;
}

std::pair<Paragraph, Paragraph> verdict_paragraphs(std::string_view line, int exit_status) {
  const auto end = line.find("; ");
  return {{std::string(line.substr(0, end)), tone_of_verdict(exit_status)},
          {std::string(end == std::string_view::npos ? "" : line.substr(end + 2))}};
}

void add_problem_sections(Page& page, const std::vector<ProblemList>& lists) {
  page.sections.reserve(page.sections.size() + lists.size());
  for (const auto& list : lists) page.sections.push_back({.title = list.title, .blocks = {Problems{list.problems}}});
}

}  // namespace gpuqual
