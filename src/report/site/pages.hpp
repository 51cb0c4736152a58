#pragma once

#include <span>

#include "report/site/contents.hpp"
#include "report/site/grid_data.hpp"

namespace gpuqual {

Page overview_page(const Contents& contents);
/// Tabulates each run with its versions and verdicts.
Section versions_section(const Contents& contents);

Page fleet_page(const Fleet& fleet, Privacy privacy);
/// Returns a short form of the fleet page for the overview.
std::vector<Section> fleet_overview(const Fleet& fleet, Privacy privacy);

Page family_page(const Contents& contents, std::size_t family);
std::string family_grid(const Contents& contents, std::size_t family);
std::string family_part_name(const Contents& contents, std::size_t family);

Page cliff_page(const Contents& contents);
std::string cliff_grid(const Contents& contents);
/// A brief table leaves out the time or memory of the two sizes.
Table cliff_table(const Contents& contents, std::span<const Cliff* const> cliffs, bool brief);

Page upgrade_page(const Contents& contents);
/// Returns a title such as "H100: cuFFT 11.0.0.21 to cuFFT 12.0.0.61".
std::string upgrade_title(const Contents& contents, const Upgrade& upgrade);

Page run_page(const Contents& contents);

/// Builds the page of one case. `cliffs` are the cliffs in which it is the poor size.
Page case_view(const Contents& contents, const CaseAcrossRuns& subject, std::span<const Cliff* const> cliffs);

}  // namespace gpuqual
