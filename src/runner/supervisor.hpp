#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/launcher.hpp"
#include "runner/recorder.hpp"

namespace gpuqual {

/// One run for the supervisor to execute. `gpuqual ab` has two.
struct Task {
  Record& record;
  const Launcher& launcher;
  std::optional<Resumed> resumed;  ///< If set, this entry is appended to the record first.
  std::string name;                ///< Labels the progress lines if there are several tasks.
  std::optional<int> jobs;         ///< How many workers may check at once.
  /// The ids of the cases that the baseline timed. If any of them is screened, they are the screened cases to time.
  std::set<std::string> timed_in_baseline;
};

/// Returns for each task the ids of the cases that need an extra timing round, judging by the results so far.
using ExtraRoundSelector = std::function<std::vector<std::set<std::string>>()>;

/// Runs all remaining checks, any screening, then the timing rounds, alternating between the tasks, and then any soak.
/// Returns nothing if every run finished. No worker is alive when this returns.
std::optional<EarlyEnd> supervise(const std::vector<Task>& tasks, const ExtraRoundSelector& select_for_extra_round,
                                  Console& console);

}  // namespace gpuqual
