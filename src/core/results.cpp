#include "core/results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

namespace gpuqual {
namespace {

double share_of_limit(const Check& check) {
  if (passes(check)) return check.limit > 0 ? std::abs(check.value) / check.limit : -1;
  const double share = std::abs(check.value) / check.limit;
  return share > 1 ? share : std::numeric_limits<double>::infinity();
}

/// Each diagnosis once, with the executions that it holds for.
std::vector<std::string> diagnoses_of(const std::vector<Check>& checks) {
  std::vector<std::string> clauses;
  std::set<std::string_view> told;
  for (const auto& check : checks) {
    if (passes(check) || check.diagnosis.empty() || !told.insert(check.diagnosis).second) continue;
    std::set<int> executions;
    for (const auto& other : checks) {
      if (!passes(other) && other.diagnosis == check.diagnosis) executions.insert(other.execution);
    }
    clauses.push_back(fmt::format("in execution{} {}, {}", executions.size() > 1 ? "s" : "",
                                  fmt::join(executions, " and "), check.diagnosis));
  }
  return clauses;
}

bool first_execution_was_right(const std::vector<Check>& checks) {
  const auto is_first = [](const Check& check) { return check.execution == 1; };
  return std::ranges::any_of(checks, is_first) &&
         std::ranges::all_of(checks, [&](const Check& check) { return !is_first(check) || passes(check); });
}

}  // namespace

std::string_view name_of(Outcome outcome) {
  constexpr std::array names{"passed", "failed", "error", "skipped", "known"};
  return names.at(static_cast<std::size_t>(outcome));
}

std::string_view name_of(Cause cause) {
  constexpr std::array names{"", "no_gpu", "too_large", "busy", "unsupported", "call", "crash", "timeout"};
  return names.at(static_cast<std::size_t>(cause));
}

Status judge(const std::vector<Check>& checks) {
  if (std::ranges::all_of(checks, passes)) return {.outcome = Outcome::passed};
  auto clauses = diagnoses_of(checks);
  if (!clauses.empty() && first_execution_was_right(checks)) clauses.front().insert(0, "execution 1 was right, but ");
  for (const auto& check : checks) {
    if (passes(check)) continue;
    clauses.push_back(fmt::format("{} is {:.3g} against a limit of {:.3g} in execution {}", check.metric, check.value,
                                  check.limit, check.execution));
  }
  return {.outcome = Outcome::failed, .reason = fmt::format("{}", fmt::join(clauses, "; "))};
}

Status error_status(const std::exception& error) {
  return {.outcome = Outcome::error, .cause = Cause::call, .reason = error.what()};
}

const Check* nearest_to_limit(const std::vector<Check>& checks) {
  return checks.empty() ? nullptr : &*std::ranges::max_element(checks, {}, share_of_limit);
}

}  // namespace gpuqual
