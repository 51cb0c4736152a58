#include "report/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <map>
#include <unordered_map>

#include "util/text.hpp"

namespace gpuqual {
namespace {

/// A set of cases, with one bit for each case of a `Population`.
using Cases = boost::dynamic_bitset<>;

constexpr std::size_t min_members = 3;
constexpr std::size_t max_labels_in_title = 3;
constexpr std::size_t max_labels_tried = 20;
constexpr std::size_t max_groups = 8;
/// A group's title may cover one unaffected case for every four affected ones.
constexpr std::ptrdiff_t cost_of_a_miss = 4;

/// True if the case could have had a finding of that kind.
bool eligible(const CasePair& pair, FindingKind kind) {
  switch (kind) {
    case FindingKind::slower:
    case FindingKind::slow_launches:
    case FindingKind::slow_rounds:
    case FindingKind::slower_call:
    case FindingKind::slower_planning:
    case FindingKind::inconclusive:
    case FindingKind::inconclusive_planning:
    case FindingKind::faster:
    case FindingKind::faster_planning:
      return pair.both_passed() && !pair.before->rounds.empty();
    default:
      return true;
  }
}

/// The cases of one family. It searches for the labels that best describe the cases that have findings.
class Population {
 public:
  void add(const CaseResult& one, std::optional<std::size_t> finding) {
    cases_.push_back(&one);
    open_.push_back(finding.has_value());
    findings_.push_back(finding.value_or(0));
  }

  void add_groups(std::vector<Group>& groups) {
    if (open_.none()) return;
    affected_ = open_;
    choose_labels();
    Choice everyone{.cases = Cases(cases_.size()).set()};
    for (std::size_t made = 0; made < max_groups; ++made) {
      const auto best = best_choice(everyone);
      if (best.score <= 0) break;
      groups.push_back(take(best.cases, title_of(best)));
    }
    if (open_.none()) return;
    const bool is_rest = open_ != affected_;
    const auto title = fmt::format("{}{} of the {} {} cases", is_rest ? "another " : "", open_.count(), cases_.size(),
                                   cases_.front()->family);
    groups.push_back(take(everyone.cases, open_.count() > 1 ? title : ""));
    groups.back().is_rest = is_rest;
  }

 private:
  struct Choice {
    std::vector<std::size_t> labels;
    Cases cases;
    std::ptrdiff_t score = 0;
  };

  void choose_labels() {
    std::unordered_map<const CaseTraits*, std::size_t> cases_by_traits;
    for (auto at = open_.find_first(); at != Cases::npos; at = open_.find_next(at))
      ++cases_by_traits[cases_[at]->traits.get()];
    std::map<Label, std::size_t> counts;
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): sums are the same in any order
    for (const auto& [traits, count] : cases_by_traits) {
      for (const auto& label : labels_of(*traits)) counts[label] += count;
    }
    for (const auto& [label, count] : counts) {
      if (count >= min_members) labels_.push_back(label);
    }
    std::ranges::stable_sort(labels_, std::greater(), [&](const Label& label) { return counts.at(label); });
    labels_.resize(std::min(labels_.size(), max_labels_tried));
    cases_by_label_.assign(labels_.size(), Cases(cases_.size()));
    std::unordered_map<const CaseTraits*, std::vector<std::size_t>> chosen;
    for (std::size_t at = 0; at < cases_.size(); ++at) {
      const auto [own, is_new] = chosen.try_emplace(cases_[at]->traits.get());
      if (is_new) own->second = chosen_among(labels_of(*own->first));
      for (const auto index : own->second) cases_by_label_[index].set(at);
    }
  }

  /// Returns the indices of the entries of `labels_` that occur in `labels`.
  [[nodiscard]] std::vector<std::size_t> chosen_among(const Labels& labels) const {
    std::vector<std::size_t> positions;
    for (std::size_t index = 0; index < labels_.size(); ++index) {
      if (std::ranges::count(labels, labels_[index]) > 0) positions.push_back(index);
    }
    return positions;
  }

  /// Searches combinations of labels breadth first, so that the shorter of two equally good titles wins.
  [[nodiscard]] Choice best_choice(const Choice& everyone) const {
    Choice best;
    std::vector<Choice> queue{everyone};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      auto choice = std::move(queue[next]);
      const auto hits = static_cast<std::ptrdiff_t>((choice.cases & open_).count());
      if (hits < static_cast<std::ptrdiff_t>(min_members) || hits <= best.score) continue;
      choice.score = hits - cost_of_a_miss * static_cast<std::ptrdiff_t>((choice.cases - affected_).count());
      if (choice.score > best.score) best = choice;
      if (choice.labels.size() == max_labels_in_title) continue;
      for (auto label = choice.labels.empty() ? 0 : choice.labels.back() + 1; label < labels_.size(); ++label) {
        queue.push_back({.labels = choice.labels, .cases = choice.cases & cases_by_label_[label]});
        queue.back().labels.push_back(label);
      }
    }
    return best;
  }

  [[nodiscard]] std::string title_of(const Choice& choice) const {
    auto noun = cases_.front()->family + " cases";
    for (const auto index : choice.labels) {
      const auto& [place, words] = labels_[index];
      noun = place == Label::Place::before_noun ? fmt::format("{} {}", words, noun) : fmt::format("{} {}", noun, words);
    }
    const auto all = choice.cases.count();
    const auto hits = (choice.cases & affected_).count();
    const auto earlier = hits - (choice.cases & open_).count();
    return fmt::format("{} {} {}{}", hits == all ? "all" : fmt::format("{} of", hits), all, noun,
                       earlier > 0 ? fmt::format(", {} of them in other groups", earlier) : "");
  }

  Group take(const Cases& chosen, std::string title) {
    Group group{.title = std::move(title)};
    const auto taken = chosen & open_;
    for (auto at = taken.find_first(); at != Cases::npos; at = taken.find_next(at))
      group.members.push_back(findings_[at]);
    std::ranges::sort(group.members);
    open_ -= taken;
    return group;
  }

  std::vector<const CaseResult*> cases_;
  std::vector<std::size_t> findings_;
  Cases affected_;
  Cases open_;  // the affected cases that are not yet in a group
  Labels labels_;
  std::vector<Cases> cases_by_label_;  // the cases that have each label
};

void group_range(const std::vector<Finding>& findings, std::size_t begin, std::size_t end, const RunPair& runs,
                 std::vector<Group>& groups) {
  std::unordered_map<const CaseResult*, std::size_t> positions;
  for (auto index = begin; index < end; ++index) {
    const bool alone = end - begin == 1 || findings[index].id == whole_run_id;
    if (alone || !positions.emplace(&findings[index].pair.either(), index).second)
      groups.push_back({.members = {index}});
  }
  if (positions.empty()) return;
  std::map<std::string_view, Population> families;
  for (const auto& pair : runs.pairs) {
    if (!eligible(pair, findings[begin].kind)) continue;
    const auto& one = pair.either();
    const auto position = positions.find(&one);
    families[one.family].add(one, position == positions.end() ? std::nullopt : std::optional(position->second));
  }
  for (auto& [family, population] : families) population.add_groups(groups);
}

}  // namespace

std::vector<Group> group_findings(const std::vector<Finding>& findings, const RunPair& runs) {
  const auto key = [&](std::size_t at) {
    return std::tie(findings[at].kind, findings[at].context, findings[at].accepted);
  };
  std::vector<Group> groups;
  for (std::size_t begin = 0, end = 0; begin < findings.size(); begin = end) {
    while (end < findings.size() && key(end) == key(begin)) ++end;
    const auto made = std::ssize(groups);
    group_range(findings, begin, end, runs, groups);
    std::ranges::sort(groups.begin() + made, groups.end(), {},
                      [](const Group& group) { return std::pair(group.is_rest, group.members.front()); });
  }
  return groups;
}

}  // namespace gpuqual
