#pragma once

#include <functional>
#include <map>
#include <string>

#include "runner/launcher.hpp"
#include "runner/recorder.hpp"
#include "runner/schedule.hpp"

namespace gpuqual {

/// Calls `work` for one case and updates the progress line. Throws Interrupted first if the run has been interrupted.
void run_with_progress(const Description& description, Console& console, const std::function<void()>& work);

/// Maps the id of each case that ran out of memory in parallel to its error. These cases have no result yet.
using OutOfMemoryErrors = std::map<std::string, std::string>;

/// Checks the schedule's batches in parallel. An exception in one worker stops all of them and is rethrown. No worker
/// is alive when this returns.
void check_batches(const Schedule& schedule, Recorder& recorder, const Launcher& launcher, Console& console,
                   OutOfMemoryErrors& out_of_memory);

}  // namespace gpuqual
