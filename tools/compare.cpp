#include "tools/comparing.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {

// It reads one run at a time, so that only one is in memory whole.
int compare_verb(const Request& request, const Pair& runs, const Presentation& presentation) {
  const auto settings = requested_settings(request);
  const auto terms = terms_of(settings);
  const auto [format, privacy] = presentation;
  if (format == Format::html) {
    auto before = surveyed(read_for_comparison(runs.before), privacy);
    auto after = surveyed(read_for_comparison(runs.after), privacy);
    const auto repeat = run_against(runs.before, after.summary.settings, settings);
    const auto survey = survey_of(std::move(before), std::move(after), terms, privacy);
    return print_verdict(comparison_html(survey, repeat), survey.upgrades.front().comparison.exit_status);
  }
  const auto before = summarise(read_for_comparison(runs.before));
  const auto after = summarise(read_for_comparison(runs.after));
  const auto comparison = compare(before, after, terms);
  return print_verdict(comparison_text(comparison, run_against(runs.before, after.settings, settings), format, privacy),
                       comparison.exit_status);
}

}  // namespace gpuqual
