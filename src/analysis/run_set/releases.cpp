#include "analysis/run_set/releases.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <tuple>

#include "analysis/libraries.hpp"
#include "analysis/ranges.hpp"
#include "analysis/run_set/history.hpp"
#include "toolkit/cuda_releases.hpp"
#include "toolkit/release_store.hpp"
#include "toolkit/vendor_libraries.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

/// If a run's libraries are of several releases, it counts for that of a library from `--toolkit`, or else of one that
/// differs among the runs. Returns "" if the release cannot be told.
std::string release_of_run(const RunSet& run_set, RunRange model, const RunResult& run) {
  enum class Evidence : std::uint8_t { none, loaded, differs_among_runs, from_toolkit };
  auto strongest = Evidence::none;
  std::string release;
  for (const auto* name : vendor_libraries) {
    const auto* library = find_library(run.machine.libraries, name);
    if (library == nullptr || !run.libraries.contains(name)) continue;
    bool varies = false;
    for (auto other = model.first; other < model.end; ++other)
      varies |= run_set.runs[other]->version_of(name) != library->version;
    auto evidence = varies ? Evidence::differs_among_runs : Evidence::loaded;
    if (library->from_toolkit) evidence = Evidence::from_toolkit;
    if (evidence <= strongest) continue;
    strongest = evidence;
    release = cuda_release_of(name, library->version);
  }
  if (strongest != Evidence::from_toolkit) return release;
  // Only a name tells the updates of a release apart, or identifies a release that is newer than gpuqual.
  for (const auto& name : {std::filesystem::path(run.settings.toolkit).filename().string(), run.settings.label}) {
    if (is_release_name(name) && (release.empty() || release_matches(release, name))) return name;
  }
  return release;
}

bool came_from(const std::string& release, const RunResult& run, const Library& library) {
  const auto mixed = [&](const UnexpectedLibrary& entry) {
    // Cases call the copy from `--toolkit`, even if the system's cuSOLVER has loaded its own cuBLAS beside it.
    if (entry.kind == UnexpectedLibrary::Kind::second_copy)
      return entry.library->name == library.name && !library.from_toolkit;
    return entry.used_by == &library && find_nvidia_library(entry.library->name)->paired_with == library.name;
  };
  if (std::ranges::any_of(unexpected_libraries(run), mixed)) return false;
  const auto shipped = cuda_release_of(library.name, library.version);
  if (shipped == release) return true;
  // Otherwise only a toolkit that is named after the release can vouch for the library.
  const bool is_named = std::ranges::count(cuda_release_names(), release) == 0;
  return is_named && library.from_toolkit && (shipped.empty() || release_matches(shipped, release));
}

std::pair<std::size_t, std::size_t> timed_and_checked_counts(const RunResult& run) {
  const auto counts = count_outcomes(run.cases);
  return {counts.timed, counts.checked};
}

std::vector<TestedRelease> releases_on(const RunSet& run_set, RunRange model) {
  std::vector<TestedRelease> releases;
  for (auto index = model.first; index < model.end; ++index) {
    const auto& run = *run_set.runs[index];
    TestedRelease own{.name = release_of_run(run_set, model, run), .main_run = index};
    if (own.name.empty() || run.machine.gpu.name.empty()) continue;
    for (const auto* name : vendor_libraries) {
      const auto* library = find_library(run.machine.libraries, name);
      if (library == nullptr || !came_from(own.name, run, *library)) continue;
      own.versions[name] = library->version;
      own.runs[index].emplace_back(name);
    }
    if (own.runs.empty()) continue;
    const auto same = std::ranges::find_if(releases, [&](const TestedRelease& other) {
      return other.name == own.name && std::ranges::all_of(own.versions, [&](const auto& entry) {
               return !other.versions.contains(entry.first) || other.versions.at(entry.first) == entry.second;
             });
    });
    if (same == releases.end()) {
      releases.push_back(std::move(own));
      continue;
    }
    same->versions.merge(own.versions);
    same->runs.merge(own.runs);
    if (timed_and_checked_counts(run) >= timed_and_checked_counts(*run_set.runs[same->main_run]))
      same->main_run = index;
  }
  std::ranges::stable_sort(releases, NaturalLess(), &TestedRelease::name);
  return releases;
}

bool supplies_libraries(const TestedRelease& release, std::size_t run, const CaseResult& one) {
  const auto is_own = [&](const std::string& name) { return std::ranges::count(release.runs.at(run), name) > 0; };
  return !one.traits->libraries.empty() && std::ranges::all_of(one.traits->libraries, is_own);
}

/// Returns null unless the case has an outcome in that run, and calls libraries that all came from the release.
const CaseResult* result_with(const TestedRelease& release, std::size_t run, const CaseAcrossRuns& one) {
  const auto& seen = one.in_runs[run];
  if (seen.result == nullptr || seen.is_extra_peer || !seen.result->has_outcome()) return nullptr;
  return supplies_libraries(release, run, *seen.result) ? seen.result : nullptr;
}

/// A release gets no credit for a case that does not call its libraries, or that the earlier run had no room for. Every
/// loss stays, to explain the verdict.
Upgrade step_between(const RunSet& run_set, const TestedRelease& before, const TestedRelease& after) {
  auto step = upgrade_between(run_set, before.main_run, after.main_run);
  std::erase_if(step.comparison.findings, [&](const Finding& finding) {
    if (!is_improvement(finding.kind) || !finding.pair.in_both()) return false;
    const auto& earlier = *finding.pair.before;
    return (earlier.skipped() && earlier.cause != Cause::unsupported) ||
           !supplies_libraries(before, before.main_run, earlier) ||
           !supplies_libraries(after, after.main_run, *finding.pair.after);
  });
  return step;
}

using CaseRows = std::set<const CaseAcrossRuns*>;

/// `shown_by` has the cases that show the fault in each release, and `all` is their union.
Presence presence_where_unseen(const TestedRelease& release, const std::vector<CaseRows>& shown_by,
                               const CaseRows& all) {
  CaseRows passed;
  bool any_ran = false;
  bool any_unsupported = false;
  bool any_doubt = false;
  for (const auto* one : all) {
    for (const auto& [run, libraries] : release.runs) {
      const auto* result = result_with(release, run, *one);
      if (result == nullptr) continue;
      if (result->passed()) passed.insert(one);
      any_ran |= !result->skipped();
      any_unsupported |= result->skipped() && result->cause == Cause::unsupported;
      any_doubt |= !result->passed() && !result->issue;
    }
  }
  if (!any_ran) return any_unsupported ? Presence::unsupported : Presence::not_run;
  if (passed.empty()) return Presence::fails_otherwise;
  const auto is_refuted = [&](const CaseRows& cases) {
    return cases.empty() || std::ranges::any_of(cases, [&](const auto* one) { return passed.contains(one); });
  };
  return !any_doubt && std::ranges::all_of(shown_by, is_refuted) ? Presence::absent : Presence::unclear;
}

/// The library, whether the fault is unlisted, the issue's description or else the family, and the kind of failure.
using FaultKey = std::tuple<std::string, bool, std::string, std::optional<FailureKind>>;

FaultKey fault_key_of(const CaseResult& one) {
  if (one.issue) return {one.issue->library, false, one.issue->description, std::nullopt};
  return {one.traits->libraries.back(), true, one.family, one.failure_kind()};
}

std::vector<FaultOverReleases> faults_over(const RunSet& run_set, const std::vector<TestedRelease>& releases) {
  std::map<FaultKey, std::pair<FaultOverReleases, std::vector<CaseRows>>> found;
  for (std::size_t index = 0; index < releases.size(); ++index) {
    for (const auto& [run, libraries] : releases[index].runs) {
      for (const auto& one : run_set.cases) {
        const auto* result = result_with(releases[index], run, one);
        if (result == nullptr || !result->went_wrong()) continue;
        const auto key = fault_key_of(*result);
        const FaultOverReleases first{.library = std::get<0>(key), .example = result, .example_run = run};
        found.try_emplace(key, first, releases.size()).first->second.second[index].insert(&one);
      }
    }
  }
  return map_to_vector(found, [&](const auto& entry) {
    auto [fault, shown_by] = entry.second;
    CaseRows all;
    for (const auto& cases : shown_by) all.insert(cases.begin(), cases.end());
    fault.cases = all.size();
    for (std::size_t index = 0; index < releases.size(); ++index) {
      fault.in_releases.push_back(shown_by[index].empty() ? presence_where_unseen(releases[index], shown_by, all)
                                                          : Presence::present);
    }
    return fault;
  });
}

FamilyOverReleases family_over(const Family& family, const std::vector<TestedRelease>& releases) {
  FamilyOverReleases over{.family = family.name};
  for (const auto& one : family.cases) {
    const auto results = map_to_vector(
        releases, [&](const TestedRelease& release) { return result_with(release, release.main_run, one); });
    if (!std::ranges::all_of(results, [](const auto* result) { return result != nullptr && result->passed(); }))
      continue;
    const auto is_timed = [](const CaseResult* result) {
      return !result->rounds.empty() && !result->disturbed && result->time_ms > 0;
    };
    if (std::ranges::all_of(results, is_timed)) {
      ++over.timed_cases;
      over.time_ratios.resize(results.size());
      for (std::size_t index = 0; index < results.size(); ++index)
        over.time_ratios[index] += std::log(results[index]->time_ms.value_or(1) / results[0]->time_ms.value_or(1));
    }
    const auto is_traced = [](const CaseResult* result) {
      return result->work_area_bytes() && !result->memory_sampled();
    };
    if (std::ranges::all_of(results, is_traced)) {
      ++over.metered_cases;
      over.work_area_bytes.resize(results.size());
      for (std::size_t index = 0; index < results.size(); ++index)
        over.work_area_bytes[index] += results[index]->work_area_without_handles_bytes();
    }
  }
  for (auto& ratio : over.time_ratios) ratio = std::exp(ratio / static_cast<double>(over.timed_cases));
  return over;
}

}  // namespace

std::vector<ReleaseHistory> release_histories_of(const RunSet& run_set) {
  std::vector<ReleaseHistory> histories;
  for (const auto model : runs_by_model(run_set)) {
    const auto releases = releases_on(run_set, model);
    if (releases.size() < 2) continue;
    auto& history =
        histories.emplace_back(ReleaseHistory{.releases = releases, .faults = faults_over(run_set, releases)});
    for (const auto& family : run_set.families) history.families.push_back(family_over(family, releases));
    for (std::size_t next = 1; next < releases.size(); ++next)
      history.steps.push_back(step_between(run_set, releases[next - 1], releases[next]));
  }
  return histories;
}

}  // namespace gpuqual
