#pragma once

#include <functional>
#include <map>
#include <string>

#include "runner/launcher.hpp"
#include "runner/recorder.hpp"
#include "runner/schedule.hpp"

namespace gpuqual {

/// Does `work` for one case of a phase and counts it on the console, unless the run has been interrupted.
void take_turn(const Description& description, Console& console, const std::function<void()>& work);

/// By id: what came of a case that found no memory beside other workers, and so has no result yet.
using CrowdedOut = std::map<std::string, std::string>;

/// Checks the cases that the schedule puts side by side. Whatever stops one worker stops all, and is thrown. None is
/// alive when this returns.
void check_side_by_side(const Schedule& schedule, Recorder& recorder, const Launcher& launcher, Console& console,
                        CrowdedOut& crowded_out);

}  // namespace gpuqual
