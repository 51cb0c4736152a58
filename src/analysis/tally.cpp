#include "analysis/tally.hpp"

#include <algorithm>

namespace gpuqual {

Tally tally_of(const CaseResults& cases) {
  const auto count = [&](auto&& holds) { return static_cast<std::size_t>(std::ranges::count_if(cases, holds)); };
  const auto ending = [&](std::optional<Outcome> outcome) {
    return count([&](const CaseResult& one) { return one.outcome == outcome; });
  };
  return {.asked = cases.size(),
          .checked = count(&CaseResult::checked),
          .checked_on_gpu = count([](const CaseResult& one) { return one.checked() && one.on_gpu; }),
          .failed = ending(Outcome::failed),
          .errors = ending(Outcome::error),
          .known = ending(Outcome::known),
          .skipped = ending(Outcome::skipped),
          .not_run = ending(std::nullopt),
          .timed = count([](const CaseResult& one) { return one.time_ms.has_value(); })};
}

}  // namespace gpuqual
