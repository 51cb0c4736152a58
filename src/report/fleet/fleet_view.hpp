#pragma once

#include <string>

#include "analysis/fleet/fleet.hpp"
#include "report/document.hpp"
#include "report/fleet/gpu_names.hpp"

// A fleet at one time, as a report shows it.
namespace gpuqual {

GpuNames gpu_names(const Fleet& fleet, Privacy privacy);

/// Its state in a sentence, its stacks, and the first `most` of whatever needs attention.
std::vector<Section> fleet_sections(const Fleet& fleet, const GpuNames& names, std::size_t most);

/// For each group that has enough GPUs, their times against each other.
Gallery fleet_plots(const Fleet& fleet);

/// Its gravest trouble in a word, or what else can be said of it.
std::string_view standing_text(const GpuStatus& gpu, const Peers& peers);
std::string outlier_text(const GpuStatus& gpu, const GpuNames& names);

}  // namespace gpuqual
