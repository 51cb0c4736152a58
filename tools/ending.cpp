#include "tools/ending.hpp"

#include <fmt/format.h>

#include "analysis/compare/ruling.hpp"
#include "tools/comparing.hpp"

namespace gpuqual {

Run final_run(const Record& record, const std::optional<EarlyEnd>& early_end) {
  auto run = record.run();
  if (early_end && early_end->record == &record && early_end->unrecorded_failure) {
    run.apply(*early_end->unrecorded_failure);
  }
  return run;
}

bool try_writing(const std::function<void()>& write, Console& console) {
  try {
    write();
    return true;
  } catch (const std::runtime_error& error) {
    console.say(fmt::format("the reports are missing or out of date: {}", error.what()));
    return false;
  }
}

Conclusion conclude(Ending ending, const Presentation& presentation, const std::filesystem::path& folder,
                    Console& console) {
  const auto& repeat = ending.repeat;
  const auto format = presentation.format;
  const auto privacy = presentation.privacy;
  auto survey = survey_of(std::move(ending.before), std::move(ending.after), ending.terms, privacy);
  auto& comparison = survey.upgrades.front().comparison;
  if (!ending.reported) rule_on(comparison, unwritten_reports);
  if (!try_writing([&] { write_comparison(survey, repeat, folder); }, console)) rule_on(comparison, unwritten_reports);
  auto text =
      format == Format::html ? comparison_html(survey, repeat) : comparison_text(comparison, repeat, format, privacy);
  if (format == Format::terminal) text += fmt::format("\n{}\n", comparison.line);
  return {print_verdict(text, comparison.exit_status), comparison.line};
}

}  // namespace gpuqual
