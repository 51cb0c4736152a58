#include "report/document.hpp"

namespace gpuqual {

Tone tone_of(VerdictStatus status) {
  if (status == VerdictStatus::pass) return Tone::good;
  return status == VerdictStatus::fail ? Tone::bad : Tone::open;
}

std::pair<Paragraph, Paragraph> verdict_paragraphs(const VerdictText& verdict) {
  return {{verdict.headline(), tone_of(verdict.status)}, {verdict.rest()}};
}

void add_problem_sections(Page& page, const std::vector<ProblemList>& lists) {
  page.sections.reserve(page.sections.size() + lists.size());
  for (const auto& list : lists) page.sections.push_back({.title = list.title, .blocks = {Problems{list.problems}}});
}

}  // namespace gpuqual
