#include "analysis/compare/ruling.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "analysis/compare/stack.hpp"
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
    parts.push_back(fmt::format("{} {}", count, words_for(kind)));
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

/// What one run measured and the other did not.
Clauses lack_of_coverage(const Sides& sides) {
  Clauses clauses;
  const auto add = [&](std::size_t part, std::size_t all, std::string_view words) {
    if (too_many(part, all)) clauses.push_back(fmt::format("{} {}", words, counted(part, "case")));
  };
  const auto in_both = sides.count(&CasePair::in_both);
  add(sides.count([](const CasePair& pair) {
    return pair.in_both() && pair.after->passed() && pair.before->status &&
           pair.before->status->outcome == Outcome::skipped;
  }),
      in_both, "the earlier run skipped");
  // Cases that are named are always timed, whatever the baseline did.
  const auto timed = sides.count([](const CasePair& pair) { return pair.in_both() && !pair.after->execution.empty(); });
  if (!sides.narrowed) add(sides.count(&CasePair::newly_timed), timed, "the earlier run did not time");
  add(sides.count([](const CasePair& pair) {
    return pair.both_passed() &&
           pair.before->memory.peak_bytes.has_value() != pair.after->memory.peak_bytes.has_value();
  }),
      0, "only one run has the peak memory of");
  if (sides.alternated() && (toolkit_went_unused(sides.before) || toolkit_went_unused(sides.after))) {
    clauses.emplace_back("no case used a library of one of the toolkits");
  }
  return clauses;
}

Clauses unsettled_times(const Comparison& comparison) {
  std::map<Kind, std::size_t> counts;
  std::vector<const Finding*> decisive;
  for (const auto& one : comparison.findings) {
    if (!one.accepted.empty() || one.weight == Weight::none) continue;
    ++counts[one.kind];
    if (one.weight == Weight::decisive) decisive.push_back(&one);
  }
  Clauses clauses;
  // A plan that is too short to matter is not listed, and is settled all the same.
  const auto timed = count_of(comparison.times, Measure::execution);
  for (const auto& [kind, count] : counts) {
    if (!too_many(count, timed)) continue;
    clauses.push_back(fmt::format("the {} of {} of {} is inconclusive, which is more than {:.0f}%",
                                  kind == Kind::inconclusive ? "time" : "planning", count, counted(timed, "case"),
                                  100 * tolerated_inconclusive));
  }
  if (clauses.empty() && !decisive.empty()) {
    const auto others = decisive.size() > 1 ? fmt::format(" and {} more", decisive.size() - 1) : "";
    clauses.push_back(fmt::format("{}{} must be measured again ({})", abridged(decisive.front()->id), others,
                                  decisive.front()->context));
  }
  return clauses;
}

Clauses what_is_missing(const Sides& sides) {
  auto clauses = lack_of_evidence(sides);
  if (clauses.empty()) clauses = lack_of_coverage(sides);
  const auto add = [&](std::string_view opening, const Clauses& why) {
    if (!why.empty()) clauses.push_back(fmt::format("{} ({})", opening, fmt::join(why, ", ")));
  };
  add("the earlier run is incomplete", sides.before.gaps);
  add("the later run is incomplete", sides.after.gaps);
  return clauses;
}

std::string counts_text(const Comparison& comparison) {
  std::map<Trend, std::size_t> trends;
  std::size_t timed = 0;
  for (const auto& one : comparison.times) {
    if (one.measure != Measure::execution || !one.ratio) continue;
    ++trends[one.trend];
    ++timed;
  }
  Clauses parts;
  for (const auto& [trend, count] : trends) parts.push_back(fmt::format("{} {}", count, name_of(trend)));
  const auto speed = parts.empty() ? "none of them for speed"
                                   : fmt::format("{} of them for speed ({})", timed, fmt::join(parts, ", "));
  return fmt::format("{} of {} cases compared, {}", comparison.compared, comparison.asked, speed);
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
  const auto accepted =
      std::ranges::count_if(comparison.findings, [](const auto& one) { return !one.accepted.empty(); });
  if (accepted > 0) clauses.push_back(counted(static_cast<std::size_t>(accepted), "finding") + " accepted");
  if (const auto changed = counts_by_kind(comparison.findings)[Kind::behaviour]; changed > 0) {
    clauses.push_back("behaviour that nothing promises changed in " + counted(changed, "case"));
  }
  append(clauses, own_known_issues(sides.after.settings));
  return clauses;
}

}  // namespace

bool have_cases_in_common(const Sides& sides) {
  return std::ranges::any_of(sides.pairs, [&](const CasePair& pair) { return asked_for(pair, sides); });
}

void rule_on(Comparison& comparison, std::string_view unfinished) {
  auto clauses = failures_of(comparison);
  auto doubts = what_is_missing(comparison.sides);
  const bool whole = doubts.empty() && unfinished.empty();
  append(doubts, unsettled_times(comparison));
  if (!unfinished.empty()) doubts.emplace_back(unfinished);
  comparison.exit_status = doubts.empty() ? exit_ok : exit_no_verdict;
  if (!clauses.empty()) comparison.exit_status = exit_failure;
  const auto decisive = [](const Finding& one) { return one.accepted.empty() && one.weight == Weight::decisive; };
  comparison.merely_noisy =
      comparison.exit_status == exit_no_verdict && whole && std::ranges::none_of(comparison.findings, decisive);
  append(clauses, doubts);
  if (clauses.empty()) clauses.emplace_back("no regression");
  clauses.push_back(counts_text(comparison));
  append(clauses, setting_clauses(comparison));
  const auto* label = comparison.sides.different_cards() ? " (different cards, not an upgrade)" : "";
  comparison.line =
      printable(fmt::format("{}{}: {}", word_for(comparison.exit_status), label, fmt::join(clauses, "; ")));
}

}  // namespace gpuqual
