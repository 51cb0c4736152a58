#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runner/launcher.hpp"

// Lists the GPUs and resolves `--device`.
namespace gpuqual {

/// The value of `--device` that asks for a run on each GPU.
inline constexpr std::string_view all_devices = "all";

/// Parses the value of `--device`: an index, "all", or the start of a UUID. Throws UsageError for anything else.
std::string read_device(std::string_view text);

/// Lists the GPUs that this job may use, in index order. A GPU that is present but unreachable is included, with
/// `problem` set.
std::vector<VisibleGpu> list_gpus(const Launcher& launcher);

/// Returns the index in `gpus` that `device` names. Throws UsageError unless it names exactly one GPU.
std::size_t find_gpu(const std::string& device, const std::vector<VisibleGpu>& gpus, const Launcher& launcher);

/// Returns a launcher whose workers see only the GPU that `--device` names, if it was given.
Launcher launcher_for(const RunSettings& settings, Console& console);

}  // namespace gpuqual
