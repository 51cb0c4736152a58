#include <array>

#include "analysis/ranges.hpp"
#include "report/comparison_json.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "report/junit.hpp"

namespace gpuqual {
namespace {

using Result = JunitSuite::Result;

Json json_of(const std::vector<GpuFindings>& gpus, const GpuNames& names) {
  auto json = Json::array();
  for (const auto& [gpu, findings] : gpus) {
    json.push_back(
        {{"card", names.of(gpu->runs.after)}, {"failures", later_failures(*gpu)}, {"findings", Json::array()}});
    for (const auto* one : findings) json.back()["findings"].push_back(finding_json(*one));
  }
  return json;
}

Json json_of(const UpgradeGroup& group, const GpuNames& names) {
  auto shared = Json::array();
  for (const auto& one : group.shared) {
    shared.push_back(finding_json(one.finding));
    shared.back().update(Json{{"list", list_of(one.finding)}, {"cards", one.gpus}});
  }
  return {{"change", change_text(group, names)},
          {"cards", group.gpus.size()},
          {"on_most_cards", shared},
          {"on_some_cards", json_of(group.regressed, names)},
          {"excused", json_of(group.excused, names)}};
}

Json json_of(const GpuVerdict& gpu, const GpuNames& names) {
  constexpr std::array states{"compared", "never_reported", "no_baseline"};
  Json json{{"card", names.of(*gpu.run)},
            {"folder", gpu.run->directory},
            {"host", gpu.run->machine.host.name},
            {"uuid", gpu.run->machine.gpu.uuid},
            {"state", states.at(static_cast<std::size_t>(gpu.state))}};
  json.update(verdict_json(gpu_text(gpu, names)));
  return json;
}

/// A GPU without a verdict is marked as skipped if its model passed, so that it does not turn a pass red.
Result junit_result(const Verdict& verdict, bool tolerated = false) {
  if (verdict.passed()) return Result::passed;
  if (verdict.status() == VerdictStatus::fail) return Result::failure;
  return tolerated ? Result::skipped : Result::error;
}

}  // namespace

std::string fleet_verdict_json(const FleetComparison& fleet, const GpuNames& names) {
  auto json = verdict_json(fleet_text(fleet));
  json.update(Json{{"summaries", map_to_vector(fleet_summaries(fleet, names), summary_json)},
                   {"models", Json::array()},
                   {"absent", Json::array()},
                   {"notes", common_notes(fleet, names)}});
  for (const auto& model : fleet.models) {
    Json one{{"model", model.model}};
    one.update(verdict_json(model_text(model, names)));
    one.update(Json{{"changes", Json::array()}, {"cards", Json::array()}});
    for (const auto& group : model.groups) one["changes"].push_back(json_of(group, names));
    for (const auto& gpu : gpus_of(model)) one["cards"].push_back(json_of(gpu, names));
    json["models"].push_back(std::move(one));
  }
  for (const auto& one : fleet.absent) json["absent"].push_back(names.of(one));
  return dump(json) + '\n';
}

std::string fleet_verdict_junit(const FleetComparison& fleet, const GpuNames& names) {
  JunitSuite suite("gpuqual compare", fleet_text(fleet));
  for (const auto& model : fleet.models) {
    suite.add(model.model, "all GPUs", junit_result(model.verdict), model_text(model, names).line());
    for (const auto& gpu : gpus_of(model)) {
      suite.add(model.model, names.of(*gpu.run), junit_result(gpu.verdict, model.verdict.passed()),
                gpu_text(gpu, names).line());
    }
  }
  for (const auto& one : fleet.absent) suite.add("expected", names.of(one), Result::error, "it never reported");
  return suite.text();
}

}  // namespace gpuqual
