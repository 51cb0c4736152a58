#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runner/launcher.hpp"
#include "runner/recorder.hpp"

namespace gpuqual {

/// A run that is to be carried out.
struct Task {
  Record& record;
  const Launcher& launcher;
  std::optional<Resumed> resumed;  ///< It is recorded first.
  std::string name;                ///< For the progress lines, if there are several tasks.
  std::optional<int> jobs;         ///< How many workers may check at once.
};

/// The ids of the cases that should have a round beyond those that every case gets, as the records now stand.
using WantedAgain = std::function<std::set<std::string>()>;

/// Does whatever the runs still need: every check, then the timing rounds, in which they take turns. No worker is alive
/// when this returns.
std::optional<EarlyEnd> supervise(const std::vector<Task>& tasks, const WantedAgain& wanted_again, Console& console);

}  // namespace gpuqual
