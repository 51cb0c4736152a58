#include "tools/comparing.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {

int compare_verb(const Request& request, const Pair& runs) {
  const auto settings = requested_settings(request);
  const auto terms = terms_of(settings);
  // One at a time, so that only one whole run is in memory.
  const auto before = summarise(read_for_comparison(runs.before));
  const auto after = summarise(read_for_comparison(runs.after));
  const auto comparison = compare(before, after, terms);
  return print_comparison(comparison_text(comparison, run_against(runs.before, after.settings, settings), runs.format),
                          comparison.exit_status);
}

}  // namespace gpuqual
