#pragma once

#include <string>

#include "analysis/fleet/fleet_comparison.hpp"
#include "report/comparison_report.hpp"
#include "report/document.hpp"
#include "report/fleet/gpu_names.hpp"

// The comparison of two fleets, in each of its forms.
namespace gpuqual {

/// The terminal and JSON are for whoever ran it, and name the nodes.
std::string fleet_verdict_text(const FleetComparison& fleet, Format format, Privacy privacy);

// These are fit to publish.
VerdictText fleet_text(const FleetComparison& fleet);
VerdictText model_text(const ModelVerdict& model, const GpuNames& names);
VerdictText gpu_text(const GpuVerdict& gpu, const GpuNames& names);
/// The change of software that a group went through; empty if no version is known in both runs.
std::string change_text(const UpgradeGroup& group, const GpuNames& names);
/// The notes that hold for every GPU.
std::vector<std::string> common_notes(const FleetComparison& fleet, const GpuNames& names);
/// Why the later run of a GPU failed as a whole, if it did.
std::vector<std::string> later_failures(const Comparison& gpu);

/// Each of its lists has at most `most` items.
Page fleet_verdict_page(const FleetComparison& fleet, const GpuNames& names, std::size_t most);

/// These two list every GPU.
std::string fleet_verdict_json(const FleetComparison& fleet, const GpuNames& names);
std::string fleet_verdict_junit(const FleetComparison& fleet, const GpuNames& names);

}  // namespace gpuqual
