#include "analysis/bisection.hpp"

#include <algorithm>
#include <optional>

#include "analysis/run_verdict.hpp"

namespace gpuqual {
namespace {

/// True for a finding that `ReleaseChange::Kind` does not cover, and that is more than a remark.
bool is_release_change(const Finding& finding) {
  const auto kind = finding.kind;
  if (is_inconclusive(kind)) return finding.impact != VerdictImpact::none;
  return kind > FindingKind::known && kind != FindingKind::known_unchanged && kind != FindingKind::fixed;
}

std::optional<std::size_t> latest_release_where(const std::vector<const CaseResult*>& results, std::size_t end,
                                                const auto& holds) {
  while (end-- > 0) {
    if (results[end] != nullptr && holds(*results[end])) return end;
  }
  return std::nullopt;
}

}  // namespace

Bisection::Bisection(const std::vector<RunResult>& runs, CompareOptions options)
    : runs_(runs), options_(std::move(options)) {
  std::map<std::string_view, Results> results_by_id;
  for (std::size_t release = 0; release < runs.size(); ++release) {
    for (const auto& one : runs[release].cases) {
      if (!one.added) results_by_id.try_emplace(one.id, runs.size()).first->second[release] = &one;
    }
  }
  for (std::size_t release = 0; release < runs.size(); ++release) {
    for (const auto& [id, results] : results_by_id) follow(results, release);
    if (release > 0) add_findings(std::string(whole_run_id), release - 1, release);
  }
  for (const auto& [id, results] : results_by_id) {
    const auto passed = [](const CaseResult* one) { return one != nullptr && one->passed(); };
    if (!passed(results.back())) continue;
    const auto first = std::ranges::find_if(results, passed) - results.begin();
    add_cumulative_regressions(std::string(id), static_cast<std::size_t>(first));
  }
  add_cumulative_regressions(std::string(whole_run_id), 0);
}

const FindingList& Bisection::findings_between(const std::string& id, std::size_t from, std::size_t to) {
  auto found = steps_.find({from, to});
  if (found == steps_.end()) {
    found = steps_.emplace(std::pair(from, to), Step{.comparison = compare(runs_[from], runs_[to], options_)}).first;
    for (const auto& finding : found->second.comparison.findings) {
      if (is_release_change(finding)) found->second.findings[finding.id].push_back(&finding);
    }
  }
  return found->second.findings[id];
}

void Bisection::add_findings(const std::string& id, std::size_t from, std::size_t to) {
  for (const auto* finding : findings_between(id, from, to))
    changes_.push_back({.id = id, .from = from, .to = to, .pair = finding->pair, .finding = finding});
}

void Bisection::add_cumulative_regressions(const std::string& id, std::size_t from) {
  if (from + 2 >= runs_.size()) return;
  const auto to = runs_.size() - 1;
  for (const auto* finding : findings_between(id, from, to)) {
    const auto has_it = [&](const ReleaseChange& one) {
      return one.finding != nullptr && one.finding->kind == finding->kind && one.id == id;
    };
    if (!is_regression(finding->kind) || std::ranges::any_of(changes_, has_it)) continue;
    changes_.push_back(
        {.id = id, .from = from, .to = to, .pair = finding->pair, .finding = finding, .cumulative = true});
  }
}

void Bisection::follow(const Results& results, std::size_t to) {
  const auto* now = results[to];
  if (now == nullptr || !now->has_outcome()) return;
  const auto ran =
      latest_release_where(results, to, [](const CaseResult& one) { return one.passed() || one.went_wrong(); });
  const auto add = [&](ReleaseChange::Kind kind, std::size_t from) {
    changes_.push_back({.kind = kind, .id = now->id, .from = from, .to = to, .pair = {results[from], now}});
  };
  const bool was_wrong = ran && results[*ran]->went_wrong();
  if (now->went_wrong() && !was_wrong) add(ReleaseChange::Kind::fails, ran.value_or(to > 0 ? to - 1 : 0));
  const bool was_unsupported = to > 0 && results[to - 1] != nullptr && results[to - 1]->cause == Cause::unsupported;
  if (now->passed() && (was_wrong || was_unsupported)) add(ReleaseChange::Kind::fixed, was_wrong ? *ran : to - 1);
  if (!ran) return;
  if (now->passed()) {
    const auto passed = latest_release_where(results, to, [](const CaseResult& one) { return one.passed(); });
    if (passed) add_findings(now->id, *passed, to);
  } else if (now->went_wrong() || *ran == to - 1) {
    add_findings(now->id, *ran, to);
  }
}

Verdict Bisection::gaps_before(std::size_t release) const {
  // A comparison wants some case that both runs could check, but the outcomes are all there is to know of a failure.
  const auto all_cases = [&](std::size_t index, bool (CaseResult::*holds)() const) {
    return std::ranges::all_of(runs_[index].cases, [&](const CaseResult& one) { return one.added || (one.*holds)(); });
  };
  const auto is_settled = [&](std::size_t failing, std::size_t other) {
    return all_cases(failing, &CaseResult::went_wrong) &&
           (all_cases(other, &CaseResult::went_wrong) || all_cases(other, &CaseResult::passed));
  };
  if (is_settled(release - 1, release) || is_settled(release, release - 1)) return {};
  return steps_.at({release - 1, release}).comparison.verdict.only(VerdictStatus::no_verdict);
}

Verdict Bisection::verdict() const {
  Verdict verdict;
  for (const auto& change : changes_) {
    if (change.is_bad())
      verdict.add({.kind = change.finding == nullptr ? ReasonKind::cases_failed : ReasonKind::regressions, .count = 1});
  }
  for (const auto& run : runs_) verdict.include(judge_run(run).only(VerdictStatus::fail));
  for (std::size_t release = 1; release < runs_.size(); ++release) verdict.include(gaps_before(release));
  return verdict;
}

std::vector<std::set<std::string>> Bisection::cases_to_time_again() const {
  std::vector<std::set<std::string>> ids(runs_.size());
  for (const auto& [pair, step] : steps_) {
    const auto wanted = cases_to_measure_again(runs_[pair.first], runs_[pair.second], options_);
    for (const auto release : {pair.first, pair.second}) ids[release].insert(wanted.begin(), wanted.end());
  }
  return ids;
}

}  // namespace gpuqual
