#pragma once

#include <string>

#include "analysis/fleet/fleet_comparison.hpp"
#include "report/comparison_report.hpp"
#include "report/document.hpp"
#include "report/fleet/gpu_names.hpp"

// Formats the comparison of two fleets.
namespace gpuqual {

/// Terminal and JSON output is meant for whoever ran the command, so it always names the nodes.
std::string fleet_verdict_text(const FleetComparison& fleet, const Presentation& presentation);

/// Returns a text such as "7 of 8 GPUs compared, in 100 cases".
std::string compared_text(const ModelVerdict& model);

// The text from the functions below is redacted as `names` requires.
VerdictText fleet_text(const FleetComparison& fleet);
/// Returns a summary for each GPU model. A fleet of several models, or with missing runs, gets one of its own first.
std::vector<Summary> fleet_summaries(const FleetComparison& fleet, const GpuNames& names);
VerdictText model_text(const ModelVerdict& model, const GpuNames& names);
VerdictText gpu_text(const GpuVerdict& gpu, const GpuNames& names);
/// Describes a group's change of software. Returns "" if no version is recorded in both runs.
std::string change_text(const UpgradeGroup& group, const GpuNames& names);
/// Returns the notes that apply to every GPU.
std::vector<std::string> common_notes(const FleetComparison& fleet, const GpuNames& names);
/// Returns the reasons, if any, why a GPU's later run failed as a whole.
std::vector<std::string> later_failures(const Comparison& gpu);

/// Each list on the page has at most `most` items.
Page fleet_verdict_page(const FleetComparison& fleet, const GpuNames& names, std::size_t most);

/// The JSON and JUnit forms list every GPU.
std::string fleet_verdict_json(const FleetComparison& fleet, const GpuNames& names);
std::string fleet_verdict_junit(const FleetComparison& fleet, const GpuNames& names);

}  // namespace gpuqual
