#pragma once

#include <optional>
#include <string>

#include "core/record.hpp"
#include "runner/launcher.hpp"

namespace gpuqual {

/// Why a run ended before it was finished.
struct EarlyEnd {
  std::string reason;
  std::optional<Entry> unrecorded_failure;  ///< The record had no room for it.
};

/// Does whatever the run still needs: every check, then the timing rounds. One worker is alive at a time, and none when
/// this returns. `resumed` is recorded first.
std::optional<EarlyEnd> supervise(Record& record, const std::optional<Resumed>& resumed, const Launcher& launcher,
                                  Console& console);

}  // namespace gpuqual
