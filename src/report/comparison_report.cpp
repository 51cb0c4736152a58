#include "report/comparison_report.hpp"

#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "report/comparison_page.hpp"
#include "report/site/web.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t most_listed = 8;

/// GitHub refuses a comment of more than 65,536 characters.
std::string comment_text(const Comparison& comparison, const RepeatCommand& repeat, Privacy privacy) {
  constexpr std::size_t most_bytes = 60'000;
  std::string text;
  for (auto most = most_listed; most > 0; most /= 2) {
    text = markdown_page(page_of(comparison, repeat, most, privacy));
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

std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat, Format format, Privacy privacy) {
  if (format == Format::json) return comparison_json(comparison, repeat);
  if (format == Format::terminal) return terminal_page(page_of(comparison, repeat, most_listed, Privacy::keep));
  const auto [published, command] = fit_to_publish(comparison, repeat, privacy);
  return format == Format::junit ? comparison_junit(published, command) : comment_text(published, command, privacy);
}

std::string comparison_html(const Survey& survey, const RepeatCommand& repeat) {
  return single_file(Contents(survey, repeat));
}

void write_comparison(const Survey& survey, const RepeatCommand& repeat, const std::filesystem::path& folder) {
  const auto text = [&](Format format) {
    return comparison_text(survey.upgrades.front().comparison, repeat, format, survey.privacy);
  };
  write_whole(folder / "comparison.xml", text(Format::junit));
  write_whole(folder / "comparison.md", text(Format::markdown));
  write_whole(folder / "comparison.json", text(Format::json));
  write_whole(folder / "comparison.html", comparison_html(survey, repeat));
}

}  // namespace gpuqual
