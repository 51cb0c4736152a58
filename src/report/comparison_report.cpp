#include "report/comparison_report.hpp"

#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "report/comparison_page.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t most_listed = 8;

/// GitHub refuses a comment of more than 65,536 characters.
std::string comment_text(const Comparison& comparison, const RepeatCommand& repeat) {
  constexpr std::size_t most_bytes = 60'000;
  std::string text;
  for (auto most = most_listed; most > 0; most /= 2) {
    text = markdown_page(page_of(comparison, repeat, most));
    if (text.size() <= most_bytes) return text;
  }
  return text.substr(0, text.rfind('\n', most_bytes)) + "\n\nThe rest is left out.\n";
}

}  // namespace

std::string RepeatCommand::of(const std::vector<std::string_view>& ids) const {
  auto command = ids.empty() ? head + selection : head;
  for (const auto id : ids) command.append(" ").append(shell_quote(id));
  return command + tail;
}

std::string RepeatCommand::of(const Finding& finding) const {
  return of(needs_whole_run(finding) ? std::vector<std::string_view>() : std::vector<std::string_view>{finding.id});
}

std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat, Format format) {
  switch (format) {
    case Format::markdown:
      return comment_text(comparison, repeat);
    case Format::json:
      return comparison_json(comparison, repeat);
    case Format::junit:
      return comparison_junit(comparison, repeat);
    default:
      return terminal_page(page_of(comparison, repeat, most_listed));
  }
}

void write_comparison(const Comparison& comparison, const RepeatCommand& repeat, const std::filesystem::path& folder) {
  write_whole(folder / "comparison.xml", comparison_text(comparison, repeat, Format::junit));
  write_whole(folder / "comparison.md", comparison_text(comparison, repeat, Format::markdown));
  write_whole(folder / "comparison.json", comparison_text(comparison, repeat, Format::json));
}

}  // namespace gpuqual
