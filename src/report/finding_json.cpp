#include "report/finding_json.hpp"

#include "analysis/verdict.hpp"
#include "report/finding_text.hpp"
#include "util/text.hpp"

namespace gpuqual {

std::string dump(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

void add_ratio(Json& json, std::optional<double> ratio, const std::optional<Interval>& interval) {
  if (ratio) json["ratio"] = *ratio;
  if (!interval) return;
  json["low"] = interval->low;
  json["high"] = interval->high;
}

Json finding_json(const Finding& finding, const std::string& group) {
  auto json = Json::object();
  json["kind"] = name_of(finding.kind);
  json["id"] = finding.id;
  json["detail"] = detail_of(finding);
  add_ratio(json, finding.ratio, finding.interval);
  if (const auto bytes = finding.grown_bytes())
    json["grown_bytes"] = static_cast<std::int64_t>(std::clamp(*bytes, -0x1p62, 0x1p62));
  if (finding.context != FindingContext::none) json["context"] = context_text(finding.context);
  if (!group.empty()) json["group"] = group;
  if (!finding.accepted.empty()) json["reason"] = finding.accepted;
  return json;
}

std::string_view list_of(const Finding& finding) {
  if (!finding.accepted.empty()) return "accepted";
  if (is_regression(finding.kind)) return "findings";
  if (finding.kind == FindingKind::behaviour) return "behaviour";
  if (finding.kind == FindingKind::known_unchanged) return "known";
  return is_improvement(finding.kind) ? "improvements" : "inconclusive";
}

Json verdict_json(const VerdictText& verdict) {
  return {{"verdict", replace_all(lower_case(word_for(verdict.status)), " ", "_")},
          {"exit_status", exit_status_of(verdict.status)},
          {"line", verdict.line()}};
}

}  // namespace gpuqual
