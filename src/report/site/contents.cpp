#include "report/site/contents.hpp"

#include <algorithm>

#include "analysis/run_verdict.hpp"
#include "analysis/tally.hpp"
#include "report/site/pages.hpp"

namespace gpuqual {
namespace {

/// Returns the run that timed the most cases. A tie goes to the latest versions on the first GPU model.
std::size_t featured_run(const RunSet& run_set, const std::vector<RunName>& names) {
  std::size_t featured = 0;
  std::size_t most = 0;
  for (std::size_t run = 0; run < run_set.runs.size(); ++run) {
    const auto timed = tally_of(run_set.runs[run]->cases).timed;
    if (timed > most || (timed == most && names[run].gpu == names[featured].gpu)) featured = run;
    most = std::max(most, timed);
  }
  return featured;
}

std::vector<RunText> texts_of(const RunSet& run_set) {
  std::vector<RunText> texts;
  texts.reserve(run_set.runs.size());
  for (const auto& run : run_set.runs) texts.push_back(run_text(*run, judge_run(*run), run_set.privacy));
  return texts;
}

}  // namespace

Contents::Contents(const RunSet& subject, std::optional<RepeatCommand> verdict_repeat)
    : run_set(subject),
      repeat(std::move(verdict_repeat)),
      texts(texts_of(subject)),
      names(names_of(subject)),
      cliffs(cliffs_of(subject)),
      featured(featured_run(subject, names)) {
  FileNames files;
  for (const auto* name :
       {overview_page_name, fleet_page_name, cliff_page_name, upgrade_page_name, run_page_name, "readme"})
    files.take(name);
  family_pages.reserve(run_set.families.size());
  for (const auto& family : run_set.families) family_pages.push_back(files.take(family.name));
}

std::vector<Page> pages_of(const Contents& contents) {
  std::vector<Page> pages;
  if (contents.repeat) pages.push_back(upgrade_page(contents));
  pages.push_back(overview_page(contents));
  if (const auto& fleet = contents.run_set.fleet) pages.push_back(fleet_page(*fleet, contents.run_set.privacy));
  for (std::size_t family = 0; family < contents.family_pages.size(); ++family)
    pages.push_back(family_page(contents, family));
  pages.push_back(cliff_page(contents));
  if (!contents.repeat && !contents.run_set.upgrades.empty()) pages.push_back(upgrade_page(contents));
  pages.push_back(run_page(contents));
  FileNames files;
  for (auto& page : pages) for_each_plot(page, [&](Plot& plot) { plot.name = files.take(plot.name); });
  return pages;
}

}  // namespace gpuqual
