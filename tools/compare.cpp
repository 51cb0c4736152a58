#include <future>
#include <thread>

#include "tools/comparing.hpp"
#include "tools/verbs.hpp"

namespace gpuqual {

int compare_verb(const Request& request, const Pair& runs) {
  const auto settings = requested_settings(request);
  const auto terms = terms_of(settings);
  // Summarising and freeing a large run take one thread, and so does reading the first line of the next.
  const auto boil_down = [](Run run) { return summarise(Run(std::move(run))); };
  auto earlier = std::async(std::launch::async, boil_down, read_for_comparison(runs.before));
  auto later = read_for_comparison(runs.after);
  const auto after = summarise(later);
  const std::jthread freeing([&later] { const auto dropped = std::move(later); });
  const auto before = earlier.get();
  const auto comparison = compare(before, after, terms);
  return print_comparison(comparison_text(comparison, run_against(runs.before, after.settings, settings), runs.format),
                          comparison.exit_status);
}

}  // namespace gpuqual
