#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <set>

#include "analysis/ranges.hpp"
#include "report/cell_text.hpp"
#include "report/finding_text.hpp"
#include "report/site/pages.hpp"
#include "report/summary/failures.hpp"
#include "report/summary/tallies.hpp"
#include "report/verdict_text.hpp"
#include "toolkit/vendor_libraries.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

std::string fault_title(const Contents& contents, const FaultOverReleases& fault) {
  const auto& one = *fault.example;
  if (!one.issue) return fmt::format("unlisted: {} {}", abridged(one.id), symptom_verb(symptom_of(one), 1));
  const Redactor redactor(contents.run_set.privacy, {contents.run_set.runs[fault.example_run].get()});
  return abridged(as_clause(redactor.text(one.issue->title.empty() ? one.issue->description : one.issue->title)));
}

/// Adds the library's name if a fault of another library has the same title.
std::string unique_fault_title(const Contents& contents, const ReleaseHistory& history,
                               const FaultOverReleases& fault) {
  const auto title = fault_title(contents, fault);
  const auto is_namesake = [&](const FaultOverReleases& other) {
    return other.library != fault.library && fault_title(contents, other) == title;
  };
  return std::ranges::any_of(history.faults, is_namesake) ? fmt::format("{} ({})", title, library_name(fault.library))
                                                          : title;
}

const std::string& gpu_of(const Contents& contents, const ReleaseHistory& history) {
  return contents.names[history.releases.front().main_run].gpu;
}

/// Returns the releases in which a fault was last absent before it came, first seen, last seen, and fixed.
std::array<std::string, 4> range_cells(const ReleaseHistory& history, const std::vector<Presence>& seen) {
  const auto name = [&](auto at) { return history.releases[static_cast<std::size_t>(at - seen.begin())].name; };
  const auto first = std::ranges::find(seen, Presence::present);
  const auto after_last = std::ranges::find(seen.rbegin(), seen.rend(), Presence::present).base();
  const auto after_absent = std::ranges::find(std::reverse_iterator(first), seen.rend(), Presence::absent).base();
  std::string fixed = after_last == seen.end() ? "not fixed" : "not known";
  if (const auto absent = std::ranges::find(after_last, seen.end(), Presence::absent); absent != seen.end()) {
    fixed = name(absent) + (absent == after_last ? "" : " or earlier");
  } else if (const auto other = std::ranges::find(after_last, seen.end(), Presence::fails_otherwise);
             other != seen.end()) {
    fixed = "replaced by another failure in " + name(other);
  }
  Clauses gaps;
  for (auto at = first; at != after_last; ++at) {
    if (*at == Presence::absent) gaps.push_back(name(at));
  }
  return {after_absent == seen.begin() ? "" : name(after_absent - 1), name(first),
          name(after_last - 1) + (gaps.empty() ? "" : ", but absent from " + listed(gaps)), fixed};
}

Table fault_range_table(const Contents& contents, const ReleaseHistory& history) {
  Table table{.title = "The range of each fault",
              .columns = {{"library"},
                          {"fault", Column::Style::prose},
                          {"last absent before"},
                          {"first seen"},
                          {"last seen"},
                          {"fixed in"},
                          {"shown by"}},
              .legend = {"The range is in the releases that were tested. A fault that is not absent from an earlier "
                         "one may be older than its first sighting."}};
  for (const auto& fault : history.faults) {
    auto column = table.columns.begin();
    column++->add(library_name(fault.library));
    column++->add(fault_title(contents, fault));
    for (const auto& cell : range_cells(history, fault.in_releases)) column++->add(cell);
    column->add(cases_like(fault.cases, fault.example->id), Tone::plain, case_link(fault.example->id));
  }
  return table;
}

/// `cells` returns a family's number of cases, followed by its value in each release. A family without cases is
/// omitted.
Table family_table(const ReleaseHistory& history, std::string title, std::string legend, const auto& cells) {
  Table table{std::move(title), {{"family"}, {"cases", Column::Style::number}}, {std::move(legend)}};
  for (const auto& release : history.releases) table.columns.push_back({release.name, Column::Style::number});
  for (const auto& family : history.families) {
    const auto [count, values] = cells(family);
    if (count == 0) continue;
    table.columns[0].add(abridged(family.family));
    table.columns[1].add(grouped(count));
    for (std::size_t index = 0; index < values.size(); ++index) table.columns[index + 2].add(values[index]);
  }
  return table;
}

/// True if the release's main run took the library from the release.
bool is_from_release(const TestedRelease& release, std::string_view library) {
  return std::ranges::count(release.runs.at(release.main_run), library) > 0;
}

Table time_table(const ReleaseHistory& history) {
  const auto cells = [](const FamilyOverReleases& one) {
    return std::pair(one.timed_cases,
                     map_to_vector(one.time_ratios, [](double ratio) { return fmt::format("{:.2f}", ratio); }));
  };
  return family_table(history, "Time, relative to the oldest release",
                      "Lower is better. Each figure is the geometric mean over the library calls that every "
                      "release timed. It has no confidence interval, unlike the findings of a step.",
                      cells);
}

Table memory_table(const Contents& contents, const ReleaseHistory& history) {
  const auto cells = [](const FamilyOverReleases& one) {
    return std::pair(one.metered_cases, map_to_vector(one.work_area_bytes, mib));
  };
  auto table = family_table(history, "Memory beyond the data, MiB",
                            "A family's figure is the sum over the library calls that pass in every release. It leaves "
                            "out the handles of cuBLAS and cuSOLVER, since a program shares one among its calls.",
                            cells);
  for (const auto* library : vendor_libraries) {
    const auto sizes = map_to_vector(history.releases, [&](const TestedRelease& release) {
      const auto& handles = contents.run_set.runs[release.main_run]->handle_bytes;
      return is_from_release(release, library) && handles.contains(library) ? mib(handles.at(library)) : "";
    });
    if (std::ranges::all_of(sizes, &std::string::empty)) continue;
    auto column = table.columns.begin();
    column++->add(fmt::format("one {} handle", library_name(library)));
    column++->add("");
    for (const auto& size : sizes) column++->add(size);
  }
  return table;
}

std::string change_title(const Finding& finding) {
  if (finding.kind == FindingKind::fixed && finding.pair.before->skipped()) return "newly supported";
  const auto title = title_of(finding.kind);
  return fmt::format("{}{}{}", finding.accepted.empty() ? "" : "accepted as ", lower_case(title.substr(0, 1)),
                     title.substr(1));
}

/// Describes findings of one kind, as in "4 cases (worst +7%)".
std::string extent_of(const FindingList& findings) {
  const auto& first = *findings.front();
  std::set<std::string_view> ids;
  for (const auto* one : findings) ids.insert(one->id);
  const bool of_whole_run = ids.erase(whole_run_id) > 0;
  Clauses subjects;
  if (!ids.empty()) subjects.push_back(count_with_verb(ids.size(), "case", "cases"));
  if (of_whole_run) subjects.emplace_back("the run as a whole");
  if (is_failure(first.kind) || (!first.ratio && !first.grown_bytes())) return listed(subjects);
  const auto* const extreme = is_improvement(first.kind) ? "best " : "worst ";
  return fmt::format("{} ({}{})", listed(subjects), findings.size() > 1 ? extreme : "", largest_change(findings));
}

/// Lists the faults that went or came between a release and the one before, and then the comparison's findings.
std::string step_changes(const Contents& contents, const ReleaseHistory& history, std::size_t later, bool gains) {
  Clauses faults;
  for (const auto& fault : history.faults) {
    const auto with = fault.in_releases[gains ? later - 1 : later];
    const auto without = fault.in_releases[gains ? later : later - 1];
    if (with == Presence::present && (without == Presence::absent || (!gains && without == Presence::unsupported)))
      faults.push_back(unique_fault_title(contents, history, fault));
  }
  Clauses parts;
  if (!faults.empty())
    parts.push_back(fmt::format("{}: {}", gains ? "fixed faults" : "new faults", fmt::join(faults, ", ")));
  std::map<std::pair<FindingKind, std::string>, FindingList> groups;
  for (const auto& finding : history.steps[later - 1].comparison.findings) {
    if (gains ? is_improvement(finding.kind) : is_regression(finding.kind))
      groups[{finding.kind, change_title(finding)}].push_back(&finding);
  }
  for (const auto& [key, findings] : groups) parts.push_back(fmt::format("{}: {}", key.second, extent_of(findings)));
  return fmt::format("{}", fmt::join(parts, "; "));
}

/// Says what keeps a step from being a plain comparison of two releases, and what its verdict rests on besides losses.
std::string step_remarks(const Contents& contents, const ReleaseHistory& history, std::size_t later) {
  const auto& comparison = history.steps[later - 1].comparison;
  const auto& runs = comparison.runs;
  Clauses others;
  for (const auto* library : vendor_libraries) {
    if (!is_from_release(history.releases[later - 1], library) || !is_from_release(history.releases[later], library))
      others.push_back(library_name(library));
  }
  auto verdict = comparison.verdict;
  // The page of runs says what each of them lacks.
  const bool incomplete = std::erase_if(verdict.reasons, is_resumable) > 0;
  std::erase_if(verdict.reasons, [](const Reason& reason) { return reason.kind == ReasonKind::regressions; });
  auto remarks = clauses_of(verdict);
  const auto unclear = count_where(comparison.findings, [](const Finding& one) { return is_inconclusive(one.kind); });
  if (comparison.verdict.passed() && unclear > 0)
    remarks.push_back(count_with_verb(unclear, "time is unclear", "times are unclear"));
  if (incomplete) remarks.emplace_back("a run is incomplete");
  if (!others.empty()) remarks.push_back(listed(others) + " did not come from both releases");
  if (runs.before.machine.gpu.driver != runs.after.machine.gpu.driver) remarks.emplace_back("the driver changed too");
  return Redactor(contents.run_set.privacy, {&runs.before, &runs.after})
      .text(fmt::format("{}", fmt::join(remarks, "; ")));
}

Table step_table(const Contents& contents, const ReleaseHistory& history) {
  Table table{.title = "What each step gained and lost",
              .columns = {{"step"},
                          {"verdict"},
                          {"gained", Column::Style::prose},
                          {"lost", Column::Style::prose},
                          {"cases compared", Column::Style::number},
                          {"remarks", Column::Style::prose}},
              .legend = {"The verdict and the counts come from comparing the two releases' main runs. The named faults "
                         "come from all their runs."}};
  for (std::size_t later = 1; later < history.releases.size(); ++later) {
    const auto& comparison = history.steps[later - 1].comparison;
    const auto status = comparison.verdict.status();
    auto column = table.columns.begin();
    column++->add(fmt::format("{} to {}", history.releases[later - 1].name, history.releases[later].name));
    column++->add(std::string(word_for(status)), tone_of(status));
    column++->add(step_changes(contents, history, later, true));
    column++->add(step_changes(contents, history, later, false));
    column++->add(grouped(comparison.compared));
    column->add(step_remarks(contents, history, later));
  }
  return table;
}

Table release_table(const Contents& contents, const ReleaseHistory& history) {
  Table table{.title = "The releases",
              .columns = {{"release"}, {"main run", Column::Style::number}, {"driver"}},
              .legend = {"A library without a version did not come from the release, so its cases count as not run."}};
  for (const auto* library : vendor_libraries) table.columns.push_back({library_name(library)});
  for (const auto& release : history.releases) {
    auto column = table.columns.begin();
    column++->add(release.name);
    column++->add(contents.names[release.main_run].number, Tone::plain, page_link(run_page_name));
    column++->add(contents.run_set.runs[release.main_run]->machine.gpu.driver);
    for (const auto* library : vendor_libraries)
      column++->add(release.versions.contains(library) ? abridged(release.versions.at(library), 24) : "");
  }
  return table;
}

}  // namespace

Gallery fault_picture(const Contents& contents, const ReleaseHistory& history) {
  if (history.faults.empty()) return {};
  // The legend is in the order of `Presence`.
  MarkerGrid grid{.heading = {"Faults by CUDA release", gpu_of(contents, history)},
                  .legend = {{Marker::cross, "present"},
                             {Marker::circle, "absent"},
                             {Marker::diamond, "fails another way"},
                             {Marker::triangle, "unclear"},
                             {Marker::ring, "not supported"},
                             {std::nullopt, "blank: not run"}},
                  .columns = map_to_vector(history.releases, &TestedRelease::name)};
  for (const auto& fault : history.faults) {
    const auto library = library_name(fault.library);
    if (grid.groups.empty() || grid.groups.back().title != library) grid.groups.push_back({.title = library});
    const auto marker = [&](Presence one) { return grid.legend.at(static_cast<std::size_t>(one)).first; };
    grid.groups.back().rows.push_back({fault_title(contents, fault), map_to_vector(fault.in_releases, marker)});
  }
  auto plot = draw(grid);
  plot.name = "faults-by-release";
  plot.caption =
      "Each row is a fault that some release showed. It is absent where cases that showed it pass, and unclear "
      "where too few of them do. A library that did not come from the release counts as not run.";
  return {{std::move(plot)}};
}

Page release_page(const Contents& contents) {
  Page page{.name = release_page_name, .label = "Releases"};
  for (const auto& history : contents.release_histories) {
    page.sections.push_back(
        {.title = "CUDA releases on " + gpu_of(contents, history),
         .blocks = {fault_picture(contents, history), fault_range_table(contents, history), time_table(history),
                    memory_table(contents, history), step_table(contents, history), release_table(contents, history)}});
  }
  return page;
}

}  // namespace gpuqual
