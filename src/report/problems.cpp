#include "report/problems.hpp"

#include <fmt/format.h>

#include <array>
#include <string_view>
#include <utility>

#include "report/run_text.hpp"

namespace gpuqual {
namespace {

struct ListRule {
  std::string_view title;
  bool (*holds)(const CaseResult&);
};

bool skipped_as(const CaseResult& one, Cause cause) { return one.outcome == Outcome::skipped && one.cause == cause; }

constexpr auto list_rules = std::to_array<ListRule>({
    {"Failed", [](const CaseResult& f) { return f.outcome == Outcome::failed; }},
    {"Errors", [](const CaseResult& f) { return f.outcome == Outcome::error; }},
    {"Skipped as too large", [](const CaseResult& f) { return skipped_as(f, Cause::too_large); }},
    {"Skipped as unsupported", [](const CaseResult& f) { return skipped_as(f, Cause::unsupported); }},
});

Problem problem_of(const CaseResult& one) {
  const auto prefix = one.id + ": ";
  return {.text = one.reason.starts_with(prefix) ? one.reason : prefix + one.reason,
          .id = one.id,
          .repeat = one.bad() ? one.repeat : ""};
}

/// Lists one line per known issue, so that an issue with many cases cannot push another off the list.
ProblemList known_failures(const CaseResults& cases) {
  ProblemList list{.title = known_failures_title};
  for (const auto& [issue, ids] : cases_by_known_issue(cases, Outcome::known)) {
    list.problems.push_back({.text = fmt::format("{}: {}", ids, issue)});
  }
  return list;
}

}  // namespace

std::vector<ProblemList> problem_lists(const CaseResults& cases, std::size_t most) {
  std::vector<ProblemList> lists;
  for (const auto& rule : list_rules) {
    ProblemList list{.title = std::string(rule.title)};
    std::size_t count = 0;
    for (const auto& one : cases) {
      if (!rule.holds(one)) continue;
      if (++count <= most) list.problems.push_back(problem_of(one));
    }
    if (count > most) list.problems.push_back({.text = fmt::format("and {} more, in results.csv", count - most)});
    if (count > 0) lists.push_back(std::move(list));
  }
  if (auto known = known_failures(cases); !known.problems.empty()) lists.push_back(std::move(known));
  return lists;
}

}  // namespace gpuqual
