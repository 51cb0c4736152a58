#pragma once

#include <nlohmann/json.hpp>

#include "analysis/compare/finding.hpp"
#include "report/document.hpp"
#include "report/verdict_text.hpp"

// The parts that the JSON of a two-run comparison shares with that of a fleet comparison.
namespace gpuqual {

using Json = nlohmann::ordered_json;

/// Serialises on one line, replacing any invalid UTF-8.
std::string dump(const Json& json);
/// Returns an object with the members verdict, exit_status and line.
Json verdict_json(const VerdictText& verdict);
Json summary_json(const Summary& summary);
/// `group` is the title of the finding's group, if it has one.
Json finding_json(const Finding& finding, const std::string& group = "");
/// Returns the name of the JSON array that the finding belongs in.
std::string_view list_of(const Finding& finding);
void add_ratio(Json& json, std::optional<double> ratio, const std::optional<Interval>& interval);

}  // namespace gpuqual
