#include <fmt/format.h>

#include <algorithm>

#include "core/exit_status.hpp"
#include "core/text.hpp"
#include "report/comparison_page.hpp"
#include "report/fleet/fleet_verdict.hpp"

namespace gpuqual {
namespace {

class PageWriter {
 public:
  PageWriter(const CardNames& names, std::size_t most) : names_(names), most_(most) {}

  [[nodiscard]] Section section_of(const ModelVerdict& model) const {
    Section section{.title = model.model};
    for (const auto& cohort : model.cohorts) {
      if (model.cohorts.size() > 1) section.blocks.emplace_back(Paragraph{introduction_of(cohort)});
      add_shared(section, cohort);
      add_cards(section,
                cohort.cards.size() > 1 ? "On some cards only" : "On the only card, so of the card or of the stack",
                cohort.odd);
      add_cards(section, "Beyond the threshold, perhaps by drift or chance", cohort.excused);
    }
    add_unjudged(section, model);
    return section;
  }

 private:
  void add(Section& section, const std::string& title, std::vector<Problem> items) const {
    if (items.size() > most_) {
      const auto rest = items.size() - most_;
      items.resize(most_);
      items.push_back({.text = fmt::format("and {} more; the JSON form has them all", rest)});
    }
    if (!items.empty()) section.blocks.emplace_back(Problems{std::move(items), title});
  }

  [[nodiscard]] std::string text(const Comparison& card, const std::string& words) const {
    return names_.text(card.sides.before, names_.text(card.sides.after, words));
  }

  [[nodiscard]] std::string introduction_of(const Cohort& cohort) const {
    constexpr std::size_t most_named = 5;
    std::vector<std::string> cards(cohort.cards.size());
    std::ranges::transform(cohort.cards, cards.begin(),
                           [&](const Comparison& one) { return names_.of(one.sides.after); });
    return fmt::format(
        "{} ({}): {}.", counted(cards.size(), "card"), some_of(cards, most_named),
        cohort.change.empty() ? "no version is known in both runs" : text(cohort.cards.front(), cohort.change));
  }

  void add_shared(Section& section, const Cohort& cohort) const {
    for (auto first = cohort.shared.begin(); first != cohort.shared.end();) {
      const auto heading = heading_of(first->finding);
      const auto title = "On most cards. " + text(*first->witness, heading);
      std::vector<Problem> items;
      for (; first != cohort.shared.end() && heading_of(first->finding) == heading; ++first) {
        const auto where =
            first->cards > 0 ? fmt::format("{} of {} cards", first->cards, cohort.cards.size()) : "the cards together";
        // What is not shown need not be redacted.
        items.push_back(
            {.text = items.size() < most_
                         ? fmt::format("{} [{}]", text(*first->witness, finding_line(first->finding)), where)
                         : ""});
      }
      add(section, title, std::move(items));
    }
  }

  void add_cards(Section& section, const std::string& title, const std::vector<OddCard>& cards) const {
    constexpr std::size_t most_details = 3;
    std::vector<Problem> items;
    for (const auto& [card, findings] : cards) {
      Problem item{.text = names_.of(card->sides.after)};
      for (const auto& failure : card->sides.after.failures) item.details.push_back({text(*card, failure)});
      for (std::size_t index = 0; index < std::min(findings.size(), most_details); ++index) {
        item.details.push_back(
            {text(*card, fmt::format("{}: {}", words_for(findings[index]->kind), finding_line(*findings[index])))});
      }
      if (findings.size() > most_details)
        item.details.push_back({fmt::format("and {} more", findings.size() - most_details)});
      items.push_back(std::move(item));
    }
    add(section, title, std::move(items));
  }

  void add_unjudged(Section& section, const ModelVerdict& model) const {
    std::vector<Problem> missing;
    std::vector<Problem> unsettled;
    std::vector<Problem> newcomers;
    for (const auto& card : cards_of(model)) {
      const auto name = names_.of(*card.run);
      if (card.state == CardVerdict::State::missing) {
        missing.push_back({.text = name});
      } else if (card.comparison == nullptr) {
        newcomers.push_back({.text = fmt::format("{}: {}", name, names_.text(*card.run, card.line))});
      } else if (card.exit_status == exit_no_verdict) {
        unsettled.push_back(
            {.text = fmt::format("{}: {}", name,
                                 text(*card.comparison, verdict_paragraphs(card.line, card.exit_status).first.text))});
      }
    }
    add(section, "Never reported", std::move(missing));
    add(section, "Without a verdict", std::move(unsettled));
    add(section, "Without a baseline", std::move(newcomers));
  }

  const CardNames& names_;
  std::size_t most_;
};

}  // namespace

Page fleet_verdict_page(const FleetComparison& fleet, const CardNames& names, std::size_t most) {
  Page page{.name = "fleets",
            .title = "gpuqual comparison of two fleets",
            .sections = {{.blocks = {Paragraph{fleet.line, tone_of_verdict(fleet.exit_status)}}}}};
  const PageWriter writer(names, most);
  auto notes = fleet.notes;
  for (const auto& model : fleet.models) {
    page.sections.front().blocks.emplace_back(
        Paragraph{model_text(model, names, model.line), tone_of_verdict(model.exit_status)});
    if (auto section = writer.section_of(model); !section.blocks.empty()) page.sections.push_back(std::move(section));
    for (auto& note : notes) note = model_text(model, names, note);
  }
  std::vector<std::string> absent(fleet.absent.size());
  std::ranges::transform(fleet.absent, absent.begin(), [&](const Absentee& one) { return names.of(one); });
  if (!absent.empty())
    page.sections.push_back({.title = "Expected, and never reported", .blocks = {Paragraph{some_of(absent, most)}}});
  std::ranges::copy(names.explanation(), std::back_inserter(notes));
  notes.emplace_back("For all that is known of one card, compare its two runs.");
  page.sections.push_back({.title = "Notes", .blocks = {Bullets{notes}}});
  return page;
}

}  // namespace gpuqual
