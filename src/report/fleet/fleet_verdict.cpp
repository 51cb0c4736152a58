#include "report/fleet/fleet_verdict.hpp"

#include "report/markdown.hpp"
#include "report/report.hpp"
#include "report/site/web.hpp"

namespace gpuqual {
namespace {

CardNames card_names(const FleetComparison& fleet, Privacy privacy) {
  RunList runs;
  for (const auto& model : fleet.models) {
    for (const auto& one : cards_of(model)) runs.push_back(one.run);
  }
  return {privacy, runs, fleet.absent};
}

}  // namespace

std::string model_text(const ModelVerdict& model, const CardNames& names, const std::string& text) {
  if (model.cohorts.empty()) return text;
  const auto& sides = model.cohorts.front().cards.front().sides;
  return names.text(sides.before, names.text(sides.after, text));
}

std::string fleet_verdict_text(const FleetComparison& fleet, Format format, Privacy privacy) {
  constexpr std::size_t most_listed = 32;
  constexpr std::size_t most_on_a_page = 1000;
  const auto names = card_names(fleet, format == Format::terminal || format == Format::json ? Privacy::keep : privacy);
  if (format == Format::json) return fleet_verdict_json(fleet, names);
  if (format == Format::junit) return fleet_verdict_junit(fleet, names);
  if (format == Format::html) return plain_file(fleet_verdict_page(fleet, names, most_on_a_page));
  if (format == Format::terminal) return terminal_text(fleet_verdict_page(fleet, names, most_listed).sections);
  return fitting_comment(most_listed,
                         [&](std::size_t most) { return markdown_of(fleet_verdict_page(fleet, names, most)); });
}

}  // namespace gpuqual
