#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/launcher.hpp"

// Which GPUs there are, and which of them a run is for.
namespace gpuqual {

/// The value of `--device` that asks for a run on each GPU.
inline constexpr std::string_view all_devices = "all";

/// `text` as `--device` takes it: an index, all, or the start of a UUID. Throws UsageError for anything else.
std::string read_device(std::string_view text);

/// Those that this job may use, in the order of their indices. A GPU that is present and that the driver cannot
/// list is among them, with its problem.
std::vector<VisibleGpu> list_gpus(const Launcher& launcher);

/// The position among `gpus` of an index or a UUID. Throws UsageError unless it stands for exactly one.
std::size_t find_gpu(const std::string& device, const std::vector<VisibleGpu>& gpus, const Launcher& launcher);

/// Its workers see only the GPU that the settings name, if they name one.
Launcher launcher_for(const RunSettings& settings, Console& console);

}  // namespace gpuqual
