#include <array>

#include "core/exit_status.hpp"
#include "report/finding_json.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "report/junit_suite.hpp"

namespace gpuqual {
namespace {

using Result = JunitSuite::Result;

Json json_of(const std::vector<OddCard>& cards, const CardNames& names) {
  auto json = Json::array();
  for (const auto& [card, findings] : cards) {
    json.push_back(
        {{"card", names.of(card->sides.after)}, {"failures", card->sides.after.failures}, {"findings", Json::array()}});
    for (const auto* one : findings) json.back()["findings"].push_back(finding_json(*one));
  }
  return json;
}

Json json_of(const Cohort& cohort, const CardNames& names) {
  auto shared = Json::array();
  for (const auto& one : cohort.shared) {
    shared.push_back(finding_json(one.finding));
    shared.back().update(Json{{"list", list_of(one.finding)}, {"cards", one.cards}});
  }
  return {{"change", cohort.change},
          {"cards", cohort.cards.size()},
          {"on_most_cards", shared},
          {"on_some_cards", json_of(cohort.odd, names)},
          {"excused", json_of(cohort.excused, names)}};
}

Json json_of(const CardVerdict& card, const CardNames& names) {
  constexpr std::array states{"compared", "never_reported", "no_baseline"};
  Json json{{"card", names.of(*card.run)},
            {"folder", card.run->folder},
            {"host", card.run->machine.host.name},
            {"uuid", card.run->machine.gpu.uuid},
            {"state", states.at(static_cast<std::size_t>(card.state))}};
  json.update(verdict_json(card.exit_status, card.line));
  return json;
}

/// A card that is tolerated does not turn a pass red.
Result result_of(int exit_status, bool tolerated = false) {
  if (exit_status == exit_ok) return Result::passed;
  if (exit_status == exit_failure) return Result::failure;
  return tolerated ? Result::skipped : Result::error;
}

}  // namespace

std::string fleet_verdict_json(const FleetComparison& fleet, const CardNames& names) {
  auto json = verdict_json(fleet.exit_status, fleet.line);
  json.update(Json{{"models", Json::array()}, {"absent", Json::array()}, {"notes", fleet.notes}});
  for (const auto& model : fleet.models) {
    Json one{{"model", model.model}};
    one.update(verdict_json(model.exit_status, model.line));
    one.update(Json{{"changes", Json::array()}, {"cards", Json::array()}});
    for (const auto& cohort : model.cohorts) one["changes"].push_back(json_of(cohort, names));
    for (const auto& card : cards_of(model)) one["cards"].push_back(json_of(card, names));
    json["models"].push_back(std::move(one));
  }
  for (const auto& one : fleet.absent) json["absent"].push_back(names.of(one));
  return dump(json) + '\n';
}

std::string fleet_verdict_junit(const FleetComparison& fleet, const CardNames& names) {
  JunitSuite suite("gpuqual compare", fleet.exit_status, fleet.line);
  for (const auto& model : fleet.models) {
    suite.add(model.model, "all cards", result_of(model.exit_status), model_text(model, names, model.line));
    for (const auto& card : cards_of(model)) {
      const auto line = card.comparison != nullptr ? names.text(card.comparison->sides.before, card.line) : card.line;
      suite.add(model.model, names.of(*card.run), result_of(card.exit_status, model.exit_status == exit_ok),
                names.text(*card.run, line));
    }
  }
  for (const auto& one : fleet.absent) suite.add("expected", names.of(one), Result::error, "it never reported");
  return suite.text();
}

}  // namespace gpuqual
