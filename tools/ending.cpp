#include "tools/ending.hpp"

#include <fmt/format.h>

#include <iostream>

#include "analysis/compare/ruling.hpp"
#include "analysis/verdict.hpp"
#include "core/text.hpp"
#include "report/report.hpp"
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

Conclusion end_run(const Run& run, const std::filesystem::path& folder, std::optional<Baseline> baseline,
                   const RunSettings& settings, const Terms& terms, const Presentation& presentation,
                   Console& console) {
  const bool reported = try_writing([&] { write_reports(run, folder, presentation.privacy); }, console);
  const auto verdict = judge_run(run, reported ? "" : unwritten_reports);
  if (verdict.incomplete && !settings.merged_shards) {
    console.say(fmt::format("to complete the run: {} run --resume {}", own_command(),
                            shell_quote(std::filesystem::absolute(folder).native())));
  }
  (presentation.format == Format::terminal ? std::cout : std::cerr)
      << "Run folder: " << printable(folder.native()) << "\n\n";
  if (!baseline) {
    std::cout << terminal_report(run, verdict) << std::flush;
    return {verdict.exit_status, verdict.line};
  }
  return conclude({.before = std::move(baseline->run),
                   .after = surveyed(run, presentation.privacy),
                   .terms = terms,
                   .repeat = run_against(baseline->path, settings, settings),
                   .reported = reported},
                  presentation, folder, console);
}

}  // namespace gpuqual
