#include "analysis/finding_kind.hpp"

#include <array>

namespace gpuqual {

std::string_view name_of(FindingKind kind) {
  constexpr auto names = std::to_array({"wrong",
                                        "crashed",
                                        "hung",
                                        "still_failing",
                                        "known",
                                        "changed_symptom",
                                        "worse",
                                        "skipped",
                                        "vanished",
                                        "nondeterministic",
                                        "timing_method",
                                        "slower",
                                        "slow_launches",
                                        "slow_rounds",
                                        "slower_call",
                                        "slower_planning",
                                        "slower_first_plan",
                                        "memory",
                                        "process_memory",
                                        "host_memory",
                                        "leak",
                                        "error_growth",
                                        "inconclusive",
                                        "inconclusive_planning",
                                        "behaviour",
                                        "known_unchanged",
                                        "fixed",
                                        "milder_symptom",
                                        "faster",
                                        "faster_call",
                                        "faster_planning",
                                        "faster_first_plan",
                                        "less_memory",
                                        "smaller_leak",
                                        "smaller_error"});
  static_assert(names.size() == static_cast<std::size_t>(FindingKind::smaller_error) + 1);
  return names.at(static_cast<std::size_t>(kind));
}

}  // namespace gpuqual
