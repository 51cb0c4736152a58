#include "analysis/fleet/fleet_comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "analysis/compare/ruling.hpp"
#include "analysis/verdict.hpp"
#include "core/exit_status.hpp"
#include "core/natural_order.hpp"
#include "core/text.hpp"

namespace gpuqual {
namespace {

using State = CardVerdict::State;

CardVerdict verdict_on_newcomer(const RunSummary* run) {
  auto failures = run->failures;
  const auto wrong = static_cast<std::size_t>(std::ranges::count_if(run->cases, &CaseSummary::went_wrong));
  if (wrong > 0) failures.push_back(counted(wrong, "case") + " went wrong");
  const int exit_status = failures.empty() ? exit_no_verdict : exit_failure;
  auto clauses = failures.empty() ? run->gaps : failures;
  const bool sound = clauses.empty();
  clauses.emplace_back("it has no earlier run");
  return {State::newcomer,
          run,
          nullptr,
          exit_status,
          printable(fmt::format("{}: {}", word_for(exit_status), fmt::join(clauses, "; "))),
          sound};
}

/// Of those that nobody accepted.
std::size_t count_shared(const ModelVerdict& model, const auto& holds) {
  std::size_t count = 0;
  for (const auto& cohort : model.cohorts) {
    for (const auto& one : cohort.shared) count += one.finding.accepted.empty() && holds(one.finding) ? 1U : 0U;
  }
  return count;
}

/// Collects the clauses of a verdict, each with the exit status that it calls for.
class Ruling {
 public:
  void add(std::size_t count, int status, std::string_view noun, std::string_view rest) {
    if (count == 0) return;
    exit_status_ = graver(exit_status_, status);
    (status == exit_ok ? remarks_ : reasons_).push_back(fmt::format("{} {}", counted(count, noun), rest));
  }

  void add(int status, std::string clause) {
    exit_status_ = graver(exit_status_, status);
    if (!clause.empty()) (status == exit_ok ? remarks_ : reasons_).push_back(std::move(clause));
  }

  [[nodiscard]] int exit_status() const { return exit_status_; }

  [[nodiscard]] std::string line(std::string_view subject) const {
    auto clauses = reasons_.empty() ? std::vector<std::string>{"no regression"} : reasons_;
    clauses.insert(clauses.end(), remarks_.begin(), remarks_.end());
    return printable(fmt::format("{}{}: {}", word_for(exit_status_), subject, fmt::join(clauses, "; ")));
  }

 private:
  int exit_status_ = exit_ok;
  std::vector<std::string> reasons_;
  std::vector<std::string> remarks_;
};

/// The least and the most that `count` gives for a card. There must be one.
std::pair<std::size_t, std::size_t> range_of(const ModelVerdict& model, const auto& count) {
  std::set<std::size_t> counts;
  for (const auto& cohort : model.cohorts) {
    for (const auto& card : cohort.cards) counts.insert(count(card));
  }
  return {*counts.begin(), *counts.rbegin()};
}

std::string cases_text(const ModelVerdict& model) {
  if (model.cohorts.empty()) return {};
  const auto [least, most] = range_of(model, [](const Comparison& card) { return card.compared; });
  return fmt::format(", in {}{}", least < most ? fmt::format("{} to ", least) : "", counted(most, "case"));
}

/// A node that came late may have run another suite, and its pass would speak for cases that it never compared.
void doubt_thin_comparisons(ModelVerdict& model) {
  if (model.cohorts.empty()) return;
  const auto common = [](const Comparison& card) { return card.sides.count(&CasePair::in_both); };
  const auto most = range_of(model, common).second;
  for (auto& cohort : model.cohorts) {
    for (auto& card : cohort.cards) {
      if (!too_many(most - common(card), most)) continue;
      rule_on(card, fmt::format("its runs have {} in common, and a peer's {}", counted(common(card), "case"), most));
    }
  }
}

void rule_on(ModelVerdict& model) {
  const auto cards = cards_of(model);
  const auto count = [&](State state, int status, bool tolerable = false) {
    return static_cast<std::size_t>(std::ranges::count_if(cards, [&](const CardVerdict& card) {
      return card.state == state && card.exit_status == status && card.tolerable == tolerable;
    }));
  };
  std::size_t odd = 0;
  std::size_t excused = 0;
  std::size_t restless = 0;
  for (const auto& cohort : model.cohorts) {
    odd += cohort.odd.size();
    excused += cohort.excused.size();
    restless += cohort.restless_times;
  }
  const auto noisy = count(State::compared, exit_no_verdict, true);
  const auto added = count(State::newcomer, exit_no_verdict, true);
  // Among hundreds of cards, one is always new or has a busy neighbour.
  const int lenient = too_many(noisy + added, cards.size()) ? exit_no_verdict : exit_ok;
  Ruling ruling;
  ruling.add(count_shared(model, [](const Finding& one) { return is_regression(one.kind); }), exit_failure,
             "regression", "on most cards");
  ruling.add(odd, exit_failure, "card", "with regressions that are not shared");
  ruling.add(count(State::newcomer, exit_failure), exit_failure, "card", "without a baseline failed");
  ruling.add(model.missing.size(), exit_no_verdict, "card", "never reported");
  ruling.add(count_shared(model, [](const Finding& one) { return one.weight == Weight::decisive; }), exit_no_verdict,
             "case", "must be measured again");
  ruling.add(count(State::compared, exit_no_verdict) + count(State::newcomer, exit_no_verdict), exit_no_verdict, "card",
             "must be run again");
  ruling.add(restless, exit_no_verdict, "time", "grew on too many cards to put down to chance");
  ruling.add(excused, exit_ok, "card", "had a time grow, perhaps by chance");
  ruling.add(noisy, lenient, "card", "had times too noisy to judge");
  ruling.add(added, lenient, "card", "had no baseline");
  const auto compared = cards.size() - model.missing.size() - model.newcomers.size();
  ruling.add(exit_ok, fmt::format("{} of {} compared{}", compared, counted(cards.size(), "card"), cases_text(model)));
  ruling.add(exit_ok,
             model.cohorts.size() > 1 ? fmt::format("{} different changes of stack", model.cohorts.size()) : "");
  if (model.cohorts.size() == 1) ruling.add(exit_ok, model.cohorts.front().change);
  model.exit_status = ruling.exit_status();
  model.line = ruling.line(" for " + model.model);
}

void rule_on(FleetComparison& fleet) {
  Ruling ruling;
  for (const int status : {exit_failure, exit_no_verdict, exit_ok}) {
    const auto count = static_cast<std::size_t>(std::ranges::count(fleet.models, status, &ModelVerdict::exit_status));
    const auto* outcome = status == exit_failure ? "failed" : "had no verdict";
    ruling.add(count, status, "card model", status == exit_ok ? "passed" : outcome);
  }
  ruling.add(fleet.absent.size(), exit_no_verdict, "expected run", "never came");
  if (fleet.models.empty()) ruling.add(exit_no_verdict, "neither folder holds a run");
  fleet.exit_status = ruling.exit_status();
  fleet.line = ruling.line("");
}

std::vector<std::string> common_notes(const std::vector<ModelVerdict>& models) {
  std::optional<std::vector<std::string>> notes;
  for (const auto& model : models) {
    for (const auto& cohort : model.cohorts) {
      for (const auto& card : cohort.cards) {
        if (!notes) notes = card.notes;
        std::erase_if(*notes, [&](const auto& note) { return std::ranges::count(card.notes, note) == 0; });
      }
    }
  }
  return notes.value_or(std::vector<std::string>());
}

}  // namespace

std::vector<CardVerdict> cards_of(const ModelVerdict& model) {
  std::vector<CardVerdict> cards;
  for (const auto& cohort : model.cohorts) {
    std::ranges::transform(cohort.cards, std::back_inserter(cards), [](const Comparison& one) {
      return CardVerdict{State::compared, &one.sides.after, &one, one.exit_status, one.line, one.merely_noisy};
    });
  }
  std::ranges::transform(model.missing, std::back_inserter(cards), [](const RunSummary* run) {
    return CardVerdict{State::missing, run, nullptr, exit_no_verdict, "NO VERDICT: it never reported"};
  });
  std::ranges::transform(model.newcomers, std::back_inserter(cards), verdict_on_newcomer);
  return cards;
}

FleetComparison compare_fleets(const RunList& before, const RunList& after, std::vector<Absentee> absent,
                               const Terms& terms) {
  std::map<std::string, ModelVerdict, NaturalLess> models;
  std::map<std::pair<std::string, std::string>, std::vector<CardPair>> cohorts;
  std::size_t cards = 0;
  for (const auto& pair : pair_cards(before, after)) {
    auto& model = models[pair.model()];
    if (pair.before == nullptr) {
      model.newcomers.push_back(pair.after);
    } else if (pair.after == nullptr) {
      model.missing.push_back(pair.before);
      std::erase_if(absent,
                    [&](const Absentee& one) { return (pair.before->folder + '/').starts_with(one.folder + '/'); });
    } else {
      cohorts[{pair.model(), change_of(pair)}].push_back(pair);
      ++cards;
    }
  }
  for (const auto& [key, pairs] : cohorts)
    models[key.first].cohorts.push_back(compare_cohort(pairs, terms, cards, cohorts.size()));
  FleetComparison fleet{.absent = std::move(absent)};
  fleet.models.reserve(models.size());
  for (auto& [name, model] : models) {
    model.model = name;
    std::ranges::stable_sort(model.cohorts, std::greater(), [](const Cohort& one) { return one.cards.size(); });
    doubt_thin_comparisons(model);
    rule_on(model);
    fleet.models.push_back(std::move(model));
  }
  fleet.notes = common_notes(fleet.models);
  rule_on(fleet);
  return fleet;
}

}  // namespace gpuqual
