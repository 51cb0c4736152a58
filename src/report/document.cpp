#include "report/document.hpp"

#include <fmt/ranges.h>

namespace gpuqual {

void Summary::add(std::string label, const std::vector<std::string>& clauses, Tone tone) {
  if (!clauses.empty()) rows.push_back({std::move(label), fmt::format("{}", fmt::join(clauses, "; ")), tone});
}

std::vector<Row> Summary::all_rows() const {
  auto all = rows;
  if (!next.empty()) all.push_back({"Next", next});
  return all;
}

Summary Summary::redacted(const Redactor& redactor) const {
  Summary copy{status, redactor.text(subject), rows, redactor.text(next)};
  for (auto& row : copy.rows) row.text = redactor.text(std::move(row.text));
  return copy;
}

Section opening_section(const Summary& summary, const std::vector<RowList>& lists) {
  Section section{.blocks = {summary}};
  section.blocks.insert(section.blocks.end(), lists.begin(), lists.end());
  return section;
}

Tone tone_of(VerdictStatus status) {
  if (status == VerdictStatus::pass) return Tone::good;
  return status == VerdictStatus::fail ? Tone::bad : Tone::open;
}

}  // namespace gpuqual
