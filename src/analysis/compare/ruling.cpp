#include "analysis/compare/ruling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/verdict.hpp"
#include "core/exit_status.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using Clauses = std::vector<std::string>;

void append(Clauses& to, const Clauses& more) { to.insert(to.end(), more.begin(), more.end()); }

/// Of the findings that nobody accepted.
std::map<Kind, std::size_t> counts_by_kind(const std::vector<Finding>& findings) {
  std::map<Kind, std::size_t> counts;
  for (const auto& one : findings) {
    if (one.accepted.empty()) ++counts[one.kind];
  }
  return counts;
}

std::size_t count_of(const std::vector<TimeChange>& times, Measure measure) {
  return static_cast<std::size_t>(std::ranges::count(times, measure, &TimeChange::measure));
}

/// The copy case joins runs unasked, and not every record says so.
bool asked_for(const CasePair& pair, const Sides& sides) {
  const bool extra_copy =
      pair.either().id == copy_case_id && sides.before.cases.size() > 1 && sides.after.cases.size() > 1;
  return pair.in_both() && !pair.after->added && !extra_copy;
}

Clauses failures_of(const Comparison& comparison) {
  Clauses parts;
  std::size_t total = 0;
  for (const auto& [kind, count] : counts_by_kind(comparison.findings)) {
    if (!is_regression(kind)) continue;
    parts.push_back(fmt::format("{} {}", count, replace_all(std::string(name_of(kind)), "_", " ")));
    total += count;
  }
  Clauses clauses;
  if (total > 0) clauses.push_back(fmt::format("{} ({})", counted(total, "regression"), fmt::join(parts, ", ")));
  for (const auto& failure : comparison.sides.after.failures) clauses.push_back("in the later run, " + failure);
  return clauses;
}

Clauses lack_of_evidence(const Sides& sides) {
  if (!have_cases_in_common(sides)) return {"the runs have no case in common"};
  const auto any_compared = [&](bool on_gpu) {
    return std::ranges::any_of(sides.pairs, [&](const CasePair& pair) {
      return asked_for(pair, sides) && pair.both_checked() && (pair.after->on_gpu || !on_gpu);
    });
  };
  if (!any_compared(false)) return {"no case was checked in both runs"};
  const bool gpu_expected = sides.after.settings.require_gpu || std::ranges::any_of(sides.pairs, [&](const auto& pair) {
                              return asked_for(pair, sides) && pair.after->on_gpu && pair.after->checked();
                            });
  if (gpu_expected && !any_compared(true)) return {"no GPU case was checked in both runs"};
  return {};
}

Clauses doubts_of(const Comparison& comparison) {
  const auto& sides = comparison.sides;
  auto clauses = lack_of_evidence(sides);
  const auto add = [&](std::string_view opening, const Clauses& why) {
    if (!why.empty()) clauses.push_back(fmt::format("{} ({})", opening, fmt::join(why, ", ")));
  };
  add("the earlier run is incomplete", sides.before.gaps);
  add("the later run is incomplete", sides.after.gaps);
  auto counts = counts_by_kind(comparison.findings);
  // A plan that is too short to matter is not listed, and is settled all the same.
  const auto timed = count_of(comparison.times, Measure::execution);
  for (const auto& [kind, noun] : {std::pair{Kind::inconclusive, "time"}, {Kind::inconclusive_planning, "planning"}}) {
    if (static_cast<double>(counts[kind]) <= tolerated_inconclusive * static_cast<double>(timed)) continue;
    clauses.push_back(fmt::format("the {} of {} of {} is inconclusive, which is more than {:.0f}%", noun, counts[kind],
                                  counted(timed, "case"), 100 * tolerated_inconclusive));
  }
  return clauses;
}

std::string counts_text(const Comparison& comparison) {
  std::map<Trend, std::size_t> trends;
  for (const auto& one : comparison.times) {
    if (one.measure == Measure::execution) ++trends[one.trend];
  }
  Clauses parts;
  for (const auto& [trend, count] : trends) parts.push_back(fmt::format("{} {}", count, name_of(trend)));
  const auto speed = parts.empty()
                         ? "none of them for speed"
                         : fmt::format("{} of them for speed ({})", count_of(comparison.times, Measure::execution),
                                       fmt::join(parts, ", "));
  return fmt::format("{} of {} cases compared, {}", comparison.compared, comparison.asked, speed);
}

std::string version_in(const RunSummary& run, const std::string& name) {
  const auto* library = find_library(run.machine.libraries, name);
  return library == nullptr ? "" : library->version;
}

/// What changed in the stack, and, of runs that took turns, what did not.
Clauses stack_clauses(const Sides& sides) {
  const auto& before = sides.before.machine;
  const auto& after = sides.after.machine;
  Clauses changed;
  Clauses kept;
  const auto sort = [&](const std::string& name, const std::string& was, const std::string& now, bool moved = false) {
    if (was.empty() || now.empty()) return;
    if (was != now) {
      changed.push_back(fmt::format("{} {} -> {}", name, was, now));
    } else if (moved) {
      changed.push_back(fmt::format("another copy of {} {}", name, now));
    } else {
      kept.push_back(fmt::format("{} {}", name, now));
    }
  };
  sort("driver", before.gpu.driver, after.gpu.driver);
  for (const auto& name : sides.after.libraries) {
    const auto* was = find_library(before.libraries, name);
    const auto* now = find_library(after.libraries, name);
    sort(name, version_in(sides.before, name), version_in(sides.after, name),
         was != nullptr && now != nullptr && was->path != now->path);
  }
  sort("gpuqual", before.build.revision, after.build.revision);
  sort("its kernels' compiler", before.build.cuda_compiler, after.build.cuda_compiler);
  Clauses clauses;
  if (!changed.empty()) clauses.push_back(fmt::format("{}", fmt::join(changed, ", ")));
  if (changed.empty() && !kept.empty()) clauses.emplace_back("no version changed");
  if (sides.alternated() && !kept.empty()) clauses.push_back(fmt::format("not swapped: {}", fmt::join(kept, ", ")));
  return clauses;
}

Clauses setting_clauses(const Comparison& comparison) {
  const auto& sides = comparison.sides;
  const auto& card = sides.after.machine.gpu.name;
  Clauses clauses;
  if (sides.left_out > 0) clauses.push_back(counted(sides.left_out, "more case") + " of the baseline not asked for");
  if (sides.different_cards()) {
    clauses.push_back(fmt::format("{} -> {}", sides.before.machine.gpu.name, card));
  } else if (!card.empty()) {
    clauses.push_back(card);
  }
  if (std::ranges::none_of(sides.pairs, [](const auto& pair) { return pair.both_checked() && pair.after->on_gpu; })) {
    clauses.emplace_back("no GPU case was compared");
  }
  append(clauses, stack_clauses(sides));
  append(clauses, toolkit_fallbacks(sides.after.settings, sides.after.libraries, sides.after.machine.libraries));
  const auto accepted =
      std::ranges::count_if(comparison.findings, [](const auto& one) { return !one.accepted.empty(); });
  if (accepted > 0) clauses.push_back(counted(static_cast<std::size_t>(accepted), "finding") + " accepted");
  append(clauses, own_known_issues(sides.after.settings));
  return clauses;
}

}  // namespace

bool have_cases_in_common(const Sides& sides) {
  return std::ranges::any_of(sides.pairs, [&](const CasePair& pair) { return asked_for(pair, sides); });
}

void rule_on(Comparison& comparison, std::string_view unfinished) {
  auto clauses = failures_of(comparison);
  auto doubts = doubts_of(comparison);
  if (!unfinished.empty()) doubts.emplace_back(unfinished);
  comparison.exit_status = doubts.empty() ? exit_ok : exit_no_verdict;
  if (!clauses.empty()) comparison.exit_status = exit_failure;
  append(clauses, doubts);
  if (clauses.empty()) clauses.emplace_back("no regression");
  clauses.push_back(counts_text(comparison));
  append(clauses, setting_clauses(comparison));
  const auto* label = comparison.sides.different_cards() ? " (different cards, not an upgrade)" : "";
  comparison.line =
      printable(fmt::format("{}{}: {}", word_for(comparison.exit_status), label, fmt::join(clauses, "; ")));
}

}  // namespace gpuqual
