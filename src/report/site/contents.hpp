#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/run_set/cliffs.hpp"
#include "analysis/run_set/run_set.hpp"
#include "report/comparison_report.hpp"
#include "report/document.hpp"
#include "report/run_text.hpp"
#include "report/site/names.hpp"

namespace gpuqual {

/// What every page of a report draws on. It points into the survey.
struct Contents {
  /// With a `verdict_repeat`, the report is that of a comparison: it opens with the survey's one upgrade, whose
  /// findings are repeated so.
  explicit Contents(const RunSet& subject, std::optional<RepeatCommand> verdict_repeat = std::nullopt);

  const RunSet& run_set;
  std::optional<RepeatCommand> repeat;
  std::vector<RunText> texts;  ///< One for each run of the survey.
  std::vector<RunName> names;
  std::vector<Cliff> cliffs;
  std::vector<std::string> family_pages;  ///< The name of each family's page.
  std::size_t featured = 0;               ///< The run whose plots are shown first.
};

// The names of the other pages.
inline constexpr const char* overview_page_name = "index";
inline constexpr const char* fleet_page_name = "fleet";
inline constexpr const char* cliff_page_name = "cliffs";
inline constexpr const char* upgrade_page_name = "upgrades";
inline constexpr const char* run_page_name = "runs";

inline Link page_link(std::string name) { return {Link::To::page, std::move(name)}; }
inline Link case_link(std::string_view id) { return {Link::To::one_case, std::string(id)}; }

/// In the order of the menu. Every plot has a name of its own.
std::vector<Page> pages_of(const Contents& contents);

/// Calls `visit` for each plot of a page.
template <class MaybeConstPage>
void for_each_plot(MaybeConstPage& page, const auto& visit) {
  const auto in_gallery = [&](auto& gallery) {
    for (auto& plot : gallery.plots) visit(plot);
  };
  for (auto& section : page.sections) {
    for (auto& block : section.blocks) {
      if (auto* gallery = std::get_if<Gallery>(&block)) in_gallery(*gallery);
      auto* galleries = std::get_if<Galleries>(&block);
      if (galleries == nullptr) continue;
      for (auto& choice : galleries->choices) in_gallery(choice.gallery);
    }
  }
}

}  // namespace gpuqual
