#pragma once

#include <span>

#include "report/site/contents.hpp"
#include "report/site/grid_data.hpp"

// The pages of a report, and the parts that they share.
namespace gpuqual {

Page overview_page(const Contents& contents);
/// Each run with its verdicts.
Section versions_section(const Contents& contents);

Page fleet_page(const Fleet& fleet, Privacy privacy);
/// The start of that page.
std::vector<Section> fleet_overview(const Fleet& fleet, Privacy privacy);

Page family_page(const Contents& contents, std::size_t family);
std::string family_grid(const Contents& contents, std::size_t family);
std::string family_part_name(const Contents& contents, std::size_t family);

Page cliff_page(const Contents& contents);
std::string cliff_grid(const Contents& contents);
/// A brief one leaves out what the two sizes take.
Table cliff_table(const Contents& contents, std::span<const Cliff* const> cliffs, bool brief);

Page upgrade_page(const Contents& contents);
/// "H100: cuFFT 11.0.0.21 to cuFFT 12.0.0.61"
std::string upgrade_title(const Contents& contents, const Upgrade& upgrade);

Page run_page(const Contents& contents);

/// `cliffs` are those of the case.
Page case_view(const Contents& contents, const CaseAcrossRuns& subject, std::span<const Cliff* const> cliffs);

}  // namespace gpuqual
