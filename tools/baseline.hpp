#pragma once

#include <filesystem>
#include <optional>

#include "core/machine.hpp"

namespace gpuqual {

/// `given` itself if it is a run. Of a folder of runs, the one for this card, with `own` left out. Throws UsageError
/// unless there is exactly one.
std::filesystem::path choose_baseline(const std::filesystem::path& given, const GpuInfo& gpu,
                                      const std::optional<std::filesystem::path>& own);

}  // namespace gpuqual
