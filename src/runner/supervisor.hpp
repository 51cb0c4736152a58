#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/record.hpp"
#include "runner/launcher.hpp"

namespace gpuqual {

/// A run that is to be carried out.
struct Task {
  Record& record;
  const Launcher& launcher;
  std::optional<Resumed> resumed;  ///< It is recorded first.
  std::string name;                ///< For the progress lines, if there are several tasks.
};

/// The runs ended before they were finished. The console has been told why.
struct EarlyEnd {
  const Record* record = nullptr;           ///< Had no room for the next.
  std::optional<Entry> unrecorded_failure;  ///< Must count all the same.
};

/// The ids of the cases that should have a round beyond those that every case gets, as the records now stand.
using WantedAgain = std::function<std::set<std::string>()>;

/// Does whatever the runs still need: every check, then the timing rounds, in which they take turns. One worker is
/// alive at a time, and none when this returns.
std::optional<EarlyEnd> supervise(const std::vector<Task>& tasks, const WantedAgain& wanted_again, Console& console);

}  // namespace gpuqual
