#pragma once

#include <string>

#include "analysis/fleet/fleet.hpp"
#include "report/document.hpp"
#include "report/fleet/gpu_names.hpp"

// Shows a single fleet, with its outliers, in a report.
namespace gpuqual {

GpuNames gpu_names(const Fleet& fleet, Privacy privacy);

/// Says whether every GPU is fit for use, names those that are not, and says what to do about them.
Summary fleet_summary(const Fleet& fleet, const GpuNames& names);

/// Returns the summary, the table of peer groups, and the first `most` problems of each kind.
std::vector<Section> fleet_sections(const Fleet& fleet, const GpuNames& names, std::size_t most);

/// Plots the relative times of the GPUs in each group that is large enough.
Gallery fleet_plots(const Fleet& fleet);

/// Returns the `standing` column of fleet.csv: the GPU's most severe outlier kind, or why it has none.
std::string_view status_text(const GpuStatus& gpu, const PeerGroup& peers);
std::string outlier_text(const GpuStatus& gpu, const GpuNames& names);

}  // namespace gpuqual
