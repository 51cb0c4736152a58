#include "report/comparison_report.hpp"

#include "report/comparison_page.hpp"
#include "report/site/web.hpp"
#include "util/text.hpp"
#include "util/whole_file.hpp"

namespace gpuqual {
namespace {

constexpr std::size_t most_findings = 8;

}  // namespace

std::string fitting_comment(std::size_t most_listed, const std::function<std::string(std::size_t)>& text_with) {
  constexpr std::size_t most_bytes = 60'000;  // GitHub refuses more than 65,536 characters
  std::string text;
  for (auto most = most_listed; most > 0; most /= 2) {
    text = text_with(most);
    if (text.size() <= most_bytes) return text;
  }
  return text.substr(0, text.rfind('\n', most_bytes)) + "\n\nThe rest is left out.\n";
}

std::string RepeatCommand::of(const std::vector<std::string_view>& ids) const {
  auto command = ids.empty() ? head + selection : head;
  for (const auto id : ids) command.append(" ").append(shell_quote(id));
  return command + tail;
}

std::string RepeatCommand::of(const Finding& finding) const {
  return of(finding.needs_whole_run() ? std::vector<std::string_view>() : std::vector<std::string_view>{finding.id});
}

std::string comparison_text(const Comparison& comparison, const RepeatCommand& repeat, Format format, Privacy privacy) {
  const bool for_its_user = format == Format::json || format == Format::terminal;
  const WordedComparison worded(comparison, repeat, for_its_user ? Privacy::keep : privacy);
  if (format == Format::json) return comparison_json(worded);
  if (format == Format::terminal) return terminal_page(page_of(worded, most_findings));
  if (format == Format::junit) return comparison_junit(worded);
  return fitting_comment(most_findings, [&](std::size_t most) { return markdown_page(page_of(worded, most)); });
}

std::string comparison_html(const RunSet& run_set, const RepeatCommand& repeat) {
  return single_file(Contents(run_set, repeat));
}

void write_comparison(const Comparison& comparison, const RepeatCommand& repeat, Privacy privacy,
                      const std::filesystem::path& directory) {
  write_whole(directory / "comparison.xml", comparison_text(comparison, repeat, Format::junit, privacy));
  write_whole(directory / "comparison.md", comparison_text(comparison, repeat, Format::markdown, privacy));
  write_whole(directory / "comparison.json", comparison_text(comparison, repeat, Format::json, privacy));
}

}  // namespace gpuqual
