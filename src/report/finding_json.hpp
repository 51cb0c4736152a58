#pragma once

#include <nlohmann/json.hpp>

#include "analysis/compare/finding.hpp"
#include "report/verdict_text.hpp"

// What the JSON of two runs and that of two fleets have in common.
namespace gpuqual {

using Json = nlohmann::ordered_json;

/// On one line, whatever bytes its strings hold.
std::string dump(const Json& json);
/// The members verdict, exit_status and line.
Json verdict_json(const VerdictText& verdict);
/// `group` is the title of the findings that it is shown with, if any.
Json finding_json(const Finding& finding, const std::string& group = "");
/// The name of the array that it belongs in.
std::string_view list_of(const Finding& finding);
void add_ratio(Json& json, std::optional<double> ratio, const std::optional<Interval>& interval);

}  // namespace gpuqual
