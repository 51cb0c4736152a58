#include "analysis/run_set/history.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "toolkit/toolkit.hpp"
#include "util/parallel.hpp"

namespace gpuqual {
namespace {

using Rows = std::unordered_map<std::string_view, CaseAcrossRuns*>;

Rows rows_of(RunSet& run_set) {
  Rows rows(run_set.cases.size());
  for (auto& one : run_set.cases) rows.emplace(one.id, &one);
  return rows;
}

bool same_gpu(const RunSet& run_set, std::size_t a, std::size_t b) {
  if (run_set.runs[a]->settings.memory_bytes != run_set.runs[b]->settings.memory_bytes) return false;
  const auto& one = run_set.runs[a]->machine;
  const auto& other = run_set.runs[b]->machine;
  return same_gpu_model(one.gpu, other.gpu) && (!one.gpu.name.empty() || one.host.cpu == other.host.cpu);
}

/// Returns the latest run in `earlier` that has a result (with `timed`, a time) to compare with the case in `run`.
std::optional<std::size_t> previous_run(const CaseAcrossRuns& one, RunRange earlier, std::size_t run, bool timed) {
  const auto& later = one.in_runs[run];
  if (later.result == nullptr || later.is_extra_peer || (timed && !later.timed())) return std::nullopt;
  for (auto index = earlier.end; index-- > earlier.first;) {
    const auto& seen = one.in_runs[index];
    if (seen.result == nullptr || seen.is_extra_peer) continue;
    // A survey between two runs must not keep their times from being compared.
    if (timed && seen.result->from_survey_run) continue;
    if (timed ? seen.timed() : seen.result->checked() || seen.result->outcome == later.result->outcome) return index;
  }
  return std::nullopt;
}

bool is_about_time(FindingKind kind) {
  return (kind >= FindingKind::slower && kind <= FindingKind::slower_first_plan) ||
         (kind >= FindingKind::faster && kind <= FindingKind::faster_first_plan);
}

bool is_case_change(FindingKind kind) {
  return kind != FindingKind::still_failing && (is_regression(kind) || is_improvement(kind));
}

/// Two runs to compare. A case may last have been run, or timed, several runs ago, so one run may be compared with
/// several earlier ones. That way a small run in between cannot hide a regression.
struct Pairing {
  std::size_t first = 0;  // the first run on this GPU model
  std::size_t before = 0;
  std::size_t after = 0;
  bool is_upgrade = false;
  std::optional<Upgrade> compared;
};

void add_pairings(const RunSet& run_set, std::size_t first, std::size_t run, std::vector<Pairing>& pairings) {
  // A repeat with the same versions is also compared with the previous versions, or it would hide their regressions.
  auto older = run;
  while (older > first && same_versions(*run_set.runs[older - 1], *run_set.runs[run])) --older;
  std::map<std::size_t, bool> is_upgrade;
  for (const auto& one : run_set.cases) {
    for (const auto& [end, timed] : {std::pair(run, false), {run, true}, {older, false}, {older, true}}) {
      // Two runs that share no requested case are not an upgrade.
      if (const auto found = previous_run(one, {first, end}, run, timed))
        is_upgrade[*found] |= is_requested(*one.in_runs[run].result);
    }
  }
  for (const auto& [before, counts] : is_upgrade) pairings.push_back({first, before, run, counts});
}

void add_changes(const Rows& rows, const Comparison& comparison, std::size_t before, std::size_t after,
                 const auto& applies) {
  for (const auto& finding : comparison.findings) {
    const auto row = rows.find(finding.id);
    if (row == rows.end() || !is_case_change(finding.kind) || !applies(*row->second, finding.kind)) continue;
    row->second->changes.push_back({.from = before, .to = after, .kind = finding.kind, .ratio = finding.ratio});
  }
}

}  // namespace

std::vector<RunRange> runs_by_model(const RunSet& run_set) {
  std::vector<RunRange> models;
  for (std::size_t run = 0; run < run_set.runs.size(); ++run) {
    if (models.empty() || !same_gpu(run_set, models.back().first, run)) models.push_back({.first = run});
    models.back().end = run + 1;
  }
  return models;
}

bool same_versions(const RunResult& a, const RunResult& b) {
  return a.machine.gpu.driver == b.machine.gpu.driver && std::ranges::all_of(vendor_libraries, [&](const char* name) {
           return a.version_of(name) == b.version_of(name);
         });
}

bool can_compare(const CaseAcrossRuns& one, std::size_t before, std::size_t after, bool timed) {
  return previous_run(one, {before, before + 1}, after, timed).has_value();
}

CompareOptions options_for(const RunSet& run_set, const RunResult& later) {
  return {.thresholds = Thresholds(run_set.options.thresholds_for(later.settings)),
          .acceptances = run_set.options.acceptances_for(later.settings),
          .narrowed = true,
          .checks_only = later.settings.check_only,
          .allow_skips = later.settings.allow_skips.value_or(false),
          .by_version = true};
}

Upgrade upgrade_between(const RunSet& run_set, std::size_t before, std::size_t after) {
  const auto& later = *run_set.runs[after];
  return {.before = before,
          .after = after,
          .comparison = compare(*run_set.runs[before], later, options_for(run_set, later))};
}

const Upgrade* joined_upgrade_with(const RunSet& run_set, const Upgrade& part) {
  const auto found = std::ranges::find_if(run_set.upgrades, [&](const Upgrade& one) { return one.includes(part); });
  return found == run_set.upgrades.end() ? nullptr : &*found;
}

void compare_history(RunSet& run_set) {
  std::vector<Pairing> pairings;
  for (const auto [first, end] : runs_by_model(run_set)) {
    for (auto run = first + 1; run < end; ++run) add_pairings(run_set, first, run, pairings);
  }
  for_each_index(pairings.size(), [&](std::size_t index) {
    auto& pairing = pairings[index];
    pairing.compared.emplace(upgrade_between(run_set, pairing.before, pairing.after));
  });
  const auto rows = rows_of(run_set);
  for (auto& pairing : pairings) {
    if (!pairing.compared) continue;
    add_changes(rows, pairing.compared->comparison, pairing.before, pairing.after,
                [&](const CaseAcrossRuns& one, FindingKind kind) {
                  return previous_run(one, {pairing.first, pairing.after}, pairing.after, is_about_time(kind)) ==
                         pairing.before;
                });
    if (pairing.is_upgrade) run_set.upgrades.push_back(std::move(*pairing.compared));
  }
}

void gather_unused_criteria(RunSet& run_set) {
  std::map<std::string, std::set<const Upgrade*>> without_use;
  for (auto& upgrade : run_set.upgrades) {
    auto& comparison = upgrade.comparison;
    std::erase_if(comparison.unused_acceptances, [&](const UnusedAcceptance& entry) {
      if (entry.exceeding == 0) without_use[entry.origin].insert(&upgrade);
      return entry.exceeding == 0;
    });
    for (const auto& text : std::exchange(comparison.unmatched_thresholds, {})) without_use[text].insert(&upgrade);
  }
  // With a selection, the others may be meant for the cases that it leaves out.
  const auto& options = run_set.options;
  if (!options.selection.empty()) return;
  const auto is_unused = [&](const std::string& name) { return without_use[name].size() == run_set.upgrades.size(); };
  std::ranges::copy_if(options.thresholds, std::back_inserter(run_set.unmatched_thresholds), is_unused);
  for (const auto& entry : options.acceptances_for({})) {
    if (is_unused(entry.origin)) run_set.unused_acceptances.push_back(entry.origin);
  }
}

void compare_two_runs(RunSet& run_set, const CompareOptions& options) {
  run_set.upgrades.push_back(
      {.before = 0, .after = 1, .comparison = compare(*run_set.runs[0], *run_set.runs[1], options)});
  add_changes(rows_of(run_set), run_set.upgrades.back().comparison, 0, 1,
              [](const CaseAcrossRuns& /*one*/, FindingKind /*kind*/) { return true; });
}

}  // namespace gpuqual
