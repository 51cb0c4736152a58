#include "report/fleet/fleet_view.hpp"
#include "report/site/pages.hpp"

namespace gpuqual {

Page fleet_page(const Fleet& fleet, Privacy privacy) {
  constexpr std::size_t most_rows = 500;
  Page page{.name = fleet_page_name,
            .label = "Fleet",
            .title = "Fleet",
            .sections = fleet_sections(fleet, gpu_names(fleet, privacy), most_rows)};
  page.sections.push_back({.title = "Times", .blocks = {fleet_plots(fleet)}});
  return page;
}

std::vector<Section> fleet_overview(const Fleet& fleet, Privacy privacy) {
  constexpr std::size_t most_rows = 6;
  auto sections = fleet_sections(fleet, gpu_names(fleet, privacy), most_rows);
  sections.back().blocks.emplace_back(Paragraph{.text = "The whole fleet", .link = page_link(fleet_page_name)});
  return sections;
}

}  // namespace gpuqual
