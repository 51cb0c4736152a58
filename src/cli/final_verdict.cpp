#include "cli/final_verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "analysis/run_verdict.hpp"
#include "cli/comparing.hpp"
#include "report/comparison_text.hpp"
#include "report/report.hpp"
#include "report/run_text.hpp"
#include "util/exit_status.hpp"
#include "util/files.hpp"
#include "util/text.hpp"

namespace gpuqual {

RunResult final_result(const Record& record, const std::optional<EarlyEnd>& early_end) {
  auto run = record.run();
  if (early_end && early_end->record == &record && early_end->unrecorded_failure) {
    run.apply(*early_end->unrecorded_failure);
  }
  return result_of(std::move(run));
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

PrintedVerdict finish_comparison(FinishedPair ended, const Presentation& presentation,
                                 const std::filesystem::path& directory, Console& console) {
  const auto privacy = presentation.privacy;
  auto comparison = compare(ended.before, ended.after, ended.options);
  auto& verdict = comparison.verdict;
  if (!ended.reported) verdict.add({.kind = ReasonKind::reports_unwritten});
  // The HTML page is made from redacted copies of the runs.
  auto run_set = run_set_of(ended.before, ended.after, ended.options, privacy);
  const auto html = [&] {
    run_set.upgrades.front().comparison.verdict = verdict;
    return comparison_html(run_set, ended.repeat);
  };
  const auto write = [&] {
    write_comparison(comparison, ended.repeat, privacy, directory);
    write_atomically(directory / "comparison.html", html());
  };
  if (!try_writing(write, console) && ended.reported) verdict.add({.kind = ReasonKind::reports_unwritten});
  auto shown = presentation;
  shown.can_repeat = true;
  const auto line = verdict_text(comparison).line();
  const auto text = presentation.format == Format::html ? html() : comparison_text(comparison, ended.repeat, shown);
  if (print_verdict(text, exit_ok) != exit_ok) verdict.add({.kind = ReasonKind::reports_unwritten});
  return {verdict, line};
}

PrintedVerdict finish_run(RunResult run, const std::filesystem::path& directory, std::optional<Baseline> baseline,
                          const RunSettings& settings, const CompareOptions& options, const Presentation& presentation,
                          Console& console) {
  const bool reported = try_writing([&] { write_reports(run, directory, presentation.privacy); }, console);
  auto verdict = judge_run(run);
  if (!reported) verdict.add({.kind = ReasonKind::reports_unwritten});
  if (std::ranges::any_of(verdict.reasons, is_resumable) && !settings.merged_shards) {
    console.say(fmt::format("to complete the run: {} run --resume {}", own_command(),
                            shell_quote(std::filesystem::absolute(directory).native())));
  }
  if (presentation.verbosity != Verbosity::quiet) {
    (presentation.format == Format::terminal ? std::cout : std::cerr)
        << "Run directory: " << printable(directory.native()) << "\n\n";
  }
  if (!baseline) {
    std::cout << terminal_report(run, verdict, presentation) << std::flush;
    return {verdict, run_text(run, verdict, Privacy::keep).verdict.line()};
  }
  auto repeat = run_against(baseline->path, baseline->run.settings, settings, settings);
  return finish_comparison({.before = std::move(baseline->run),
                            .after = std::move(run),
                            .options = options,
                            .repeat = std::move(repeat),
                            .reported = reported},
                           presentation, directory, console);
}

}  // namespace gpuqual
