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

/// The data that all pages of a report are built from. It points into the `RunSet`.
struct Contents {
  /// With `verdict_repeat`, this is the report of one comparison: it opens with the set's only upgrade, and shows that
  /// command for repeating each finding.
  explicit Contents(const RunSet& subject, std::optional<RepeatCommand> verdict_repeat = std::nullopt);

  const RunSet& run_set;
  std::optional<RepeatCommand> repeat;
  std::vector<RunText> texts;  ///< Indexed like `RunSet::runs`, as is `names`.
  std::vector<RunName> names;
  std::vector<Cliff> cliffs;
  std::vector<std::string> family_pages;  ///< The name of each family's page.
  std::size_t featured = 0;               ///< The run whose plots are shown first.
};

// The names of the pages other than the families' pages.
inline constexpr const char* overview_page_name = "index";
inline constexpr const char* fleet_page_name = "fleet";
inline constexpr const char* cliff_page_name = "cliffs";
inline constexpr const char* upgrade_page_name = "upgrades";
inline constexpr const char* run_page_name = "runs";

inline Link page_link(std::string name) { return {Link::To::page, std::move(name)}; }
inline Link case_link(std::string_view id) { return {Link::To::one_case, std::string(id)}; }

/// Builds all pages, in menu order, and gives every plot a unique name.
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
