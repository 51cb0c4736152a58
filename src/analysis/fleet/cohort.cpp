#include "analysis/fleet/cohort.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/compare/stack.hpp"
#include "analysis/compare/trial.hpp"
#include "analysis/fleet/fleet.hpp"
#include "core/median.hpp"

namespace gpuqual {
namespace {

/// With fewer, their scatter says too little.
constexpr std::size_t least_cards_for_drift = 10;
/// Of any sound card's time drifting farther than is allowed for.
constexpr double drift_risk = 0.005;
/// In a small cohort, chance takes this many cards over the threshold in one case.
constexpr std::size_t always_excused = 2;

/// One measure of one case, on every card that has it twice.
struct Moves {
  const CaseSummary* subject = nullptr;
  std::vector<double> log_ratios;
  std::vector<double> before_log_ms;
};

using AllMoves = std::map<TimeKey, Moves>;

AllMoves moves_of(const std::vector<CardPair>& pairs, const Terms& terms) {
  AllMoves all;
  for (const auto& [before, after] : pairs) {
    for (const auto& change : compare_times(Sides(*before, *after, true), terms.thresholds)) {
      if (!change.ratio) continue;
      auto& moves = all[{change.subject->id, change.measure}];
      moves.subject = change.subject;
      moves.log_ratios.push_back(std::log(*change.ratio));
      moves.before_log_ms.push_back(std::log(change.before_ms));
    }
  }
  // A short plan is only listed for the cards on which it grew.
  std::erase_if(all, [&](const auto& entry) { return 2 * entry.second.log_ratios.size() <= pairs.size(); });
  return all;
}

/// The rounds of one run do not show how a card differs from day to day, but many cards do. Cards that became slower
/// or faster together must not pass for it.
std::map<TimeKey, double> drift_of(const AllMoves& all, std::size_t cards) {
  std::map<TimeKey, double> drift;
  for (const auto& [key, moves] : all) {
    if (moves.log_ratios.size() < least_cards_for_drift) continue;
    drift[key] =
        normal_margin(drift_risk / static_cast<double>(cards * all.size())) * deviation_among(moves.log_ratios);
  }
  return drift;
}

/// Each card is one sample, so a slow-down that the noise hides on every one of them still shows.
std::vector<Finding> pooled_findings(const Cohort& cohort, const AllMoves& all, const Terms& terms,
                                     std::size_t cohorts) {
  const auto moved = std::ranges::count_if(cohort.cards, [](const auto& card) { return card.sides.different_nodes(); });
  const Company company{.comparisons = 2 * cohorts};
  std::vector<TimeChange> changes;
  for (const auto measure : {Measure::execution, Measure::planning, Measure::first_planning}) {
    Trial trial(measure, 2 * moved > std::ssize(cohort.cards), terms.thresholds, company);
    for (const auto& [key, moves] : all) {
      const auto estimate = estimate_of(moves.log_ratios);
      if (key.second != measure || !estimate || moves.log_ratios.size() < least_peers) continue;
      trial.add(*moves.subject, median(moves.before_log_ms).value_or(0), *estimate);
    }
    trial.conclude(changes);
  }
  std::vector<Finding> findings;
  for (const auto& change : changes) {
    // Each card answers for its own noise.
    if (change.trend == Trend::inconclusive && change.weight != Weight::decisive) continue;
    if (auto finding = finding_of(change)) findings.push_back(std::move(*finding));
  }
  accept(terms.acceptances, findings);
  return findings;
}

using FindingKey = std::tuple<Kind, std::string_view, bool>;

FindingKey key_of(const Finding& finding) { return {finding.kind, finding.id, finding.accepted.empty()}; }

void find_shared(Cohort& cohort, const std::vector<Finding>& pooled) {
  using Sighting = std::pair<const Finding*, const Comparison*>;
  std::map<FindingKey, std::vector<Sighting>> sightings;
  for (const auto& card : cohort.cards) {
    for (const auto& one : card.findings) {
      if (one.kind != Kind::inconclusive && one.kind != Kind::inconclusive_planning)
        sightings[key_of(one)].emplace_back(&one, &card);
    }
  }
  std::erase_if(sightings, [&](const auto& entry) {
    return entry.second.size() < 2 || 2 * entry.second.size() <= cohort.cards.size();
  });
  for (auto& [key, seen] : sightings) {
    std::ranges::stable_sort(seen,
                             [](const Sighting& a, const Sighting& b) { return comes_before(*a.first, *b.first); });
    const auto& [finding, card] = seen[seen.size() / 2];
    cohort.shared.push_back({*finding, card, seen.size()});
  }
  for (const auto& one : pooled) {
    auto settled = key_of(one);
    if (one.kind == Kind::inconclusive) std::get<Kind>(settled) = Kind::slower;
    if (!sightings.contains(settled)) cohort.shared.push_back({one, &cohort.cards.front()});
  }
  std::ranges::stable_sort(cohort.shared, comes_before, &SharedFinding::finding);
}

void find_odd(Cohort& cohort) {
  std::set<FindingKey> shared;
  for (const auto& one : cohort.shared) shared.insert(key_of(one.finding));
  for (const auto& card : cohort.cards) {
    OddCard odd{.comparison = &card};
    for (const auto& one : card.findings) {
      if (is_regression(one.kind) && one.accepted.empty() && !shared.contains(key_of(one)))
        odd.findings.push_back(&one);
    }
    if (!odd.findings.empty() || !card.sides.after.failures.empty()) cohort.odd.push_back(std::move(odd));
  }
}

void find_excused(Cohort& cohort) {
  std::map<FindingKey, std::size_t> cards;
  for (const auto& card : cohort.cards) {
    OddCard excused{.comparison = &card};
    for (const auto& one : card.findings) {
      if (one.context != excused_by_fleet || one.weight == Weight::none || !one.accepted.empty()) continue;
      excused.findings.push_back(&one);
      ++cards[key_of(one)];
    }
    if (!excused.findings.empty()) cohort.excused.push_back(std::move(excused));
  }
  for (const auto& [key, count] : cards) {
    if (count > always_excused && too_many(count, cohort.cards.size())) ++cohort.restless_times;
  }
}

}  // namespace

std::string change_of(const CardPair& pair) {
  return fmt::format("{}", fmt::join(stack_clauses(Sides(*pair.before, *pair.after, true)), "; "));
}

Cohort compare_cohort(const std::vector<CardPair>& pairs, Terms terms, std::size_t cards, std::size_t cohorts) {
  const auto moves = moves_of(pairs, terms);
  // Half the risk goes to the cards, and half to the cohorts.
  terms.company = {.comparisons = 2 * cards, .drift = drift_of(moves, cards)};
  Cohort cohort{.change = change_of(pairs.front())};
  cohort.cards.reserve(pairs.size());
  for (const auto& [before, after] : pairs) {
    cohort.cards.push_back(compare(*before, *after, terms));
    cohort.cards.back().times = {};
  }
  find_shared(cohort, pooled_findings(cohort, moves, terms, cohorts));
  find_odd(cohort);
  find_excused(cohort);
  return cohort;
}

}  // namespace gpuqual
