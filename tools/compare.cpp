#include <iostream>

#include "tools/comparing.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {

int compare_verb(const Request& request, const Pair& runs) {
  const auto settings = requested_settings(request);
  const auto terms = terms_of(settings);
  const auto before = read_summary(runs.before);
  const auto after = read_summary(runs.after);
  const auto comparison = compare(before, after, terms);
  std::cout << comparison_text(comparison, run_against(runs.before, after.settings, settings), runs.format)
            << std::flush;
  return comparison.exit_status;
}

}  // namespace gpuqual
