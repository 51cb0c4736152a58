#pragma once

#include <string>

#include "analysis/fleet/fleet_comparison.hpp"
#include "report/comparison_report.hpp"
#include "report/document.hpp"
#include "report/fleet/card_names.hpp"

// The comparison of two fleets, in each of its forms.
namespace gpuqual {

/// The terminal and JSON are for whoever ran it, and name the nodes.
std::string fleet_verdict_text(const FleetComparison& fleet, Format format, Privacy privacy);

/// What is said of all the cards of a model, fit to publish.
std::string model_text(const ModelVerdict& model, const CardNames& names, const std::string& text);

/// Each of its lists has at most `most` items.
Page fleet_verdict_page(const FleetComparison& fleet, const CardNames& names, std::size_t most);

/// These two list every card.
std::string fleet_verdict_json(const FleetComparison& fleet, const CardNames& names);
std::string fleet_verdict_junit(const FleetComparison& fleet, const CardNames& names);

}  // namespace gpuqual
