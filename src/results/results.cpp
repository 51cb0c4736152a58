#include "results/results.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>
#include <set>

namespace gpuqual {
namespace {

/// Returns each distinct diagnosis once, with the executions that it applies to.
std::vector<std::string> clauses_of(const std::vector<Diagnosis>& diagnoses) {
  std::vector<std::string> clauses;
  std::set<std::string_view> reported;
  for (const auto& one : diagnoses) {
    if (!reported.insert(one.clause).second) continue;
    std::set<int> executions;
    for (const auto& other : diagnoses) {
      if (other.clause == one.clause) executions.insert(other.execution);
    }
    clauses.push_back(fmt::format("in execution{} {}, {}", executions.size() > 1 ? "s" : "",
                                  fmt::join(executions, " and "), one.clause));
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

std::string_view name_of(MemoryMethod method) {
  constexpr std::array names{"", "traced", "sampled"};
  return names.at(static_cast<std::size_t>(method));
}

std::string_view name_of(TimingMethod method) {
  constexpr std::array names{"", "host", "gated", "events"};
  return names.at(static_cast<std::size_t>(method));
}

void add_diagnosis(Verification& verification, const std::string& clause) {
  auto& diagnosis = verification.observations[diagnosis_key];
  diagnosis += (diagnosis.empty() ? "" : " and ") + clause;
}

void take_diagnosis(Verification& verification, std::vector<Diagnosis>& diagnoses) {
  const auto failed = std::ranges::find_if_not(verification.checks, passes);
  const auto given = verification.observations.find(diagnosis_key);
  if (failed == verification.checks.end() || given == verification.observations.end()) return;
  diagnoses.push_back({.execution = failed->execution, .clause = given->second});
  verification.observations.erase(given);
}

Status judge(const std::vector<Check>& checks, const std::vector<Diagnosis>& diagnoses) {
  if (std::ranges::all_of(checks, passes)) return {.outcome = Outcome::passed};
  auto clauses = clauses_of(diagnoses);
  if (!clauses.empty() && first_execution_was_right(checks)) clauses.front().insert(0, "execution 1 was right, but ");
  for (const auto& check : checks) {
    if (passes(check)) continue;
    clauses.push_back(fmt::format("{} is {:.3g} against a tolerance of {:.3g} in execution {}", check.metric,
                                  check.value, check.limit, check.execution));
  }
  return {.outcome = Outcome::failed, .reason = fmt::format("{}", fmt::join(clauses, "; "))};
}

Status error_status(const std::exception& error) {
  return {.outcome = Outcome::error, .cause = Cause::call, .reason = error.what()};
}

double tolerance_ratio(const Check& check) {
  if (passes(check)) return check.limit > 0 ? std::abs(check.value) / check.limit : -1;
  const double share = std::abs(check.value) / check.limit;
  return share > 1 ? share : std::numeric_limits<double>::infinity();
}

void keep_worst_per_metric(std::vector<Check>& checks) {
  std::ranges::sort(checks, [](const Check& a, const Check& b) {
    const int order = a.metric.compare(b.metric);
    return order != 0 ? order < 0 : tolerance_ratio(a) > tolerance_ratio(b);
  });
  checks.erase(std::ranges::unique(checks, {}, &Check::metric).begin(), checks.end());
  checks.shrink_to_fit();
}

const Check* find_worst_check(const std::vector<Check>& checks) {
  return checks.empty() ? nullptr : &*std::ranges::max_element(checks, {}, tolerance_ratio);
}

}  // namespace gpuqual
