#include "workloads/contract/cases/check_collector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "gpuqual/errors.hpp"
#include "results/results.hpp"

namespace gpuqual::contract {

void CheckCollector::expect_none(const std::string& metric, double violations, const std::string& explanation) {
  add({.metric = metric, .value = violations}, explanation);
}

void CheckCollector::add(const Check& check, const std::string& explanation) {
  if (!passes(check) && diagnosis_.empty()) diagnosis_ = explanation;
  const auto earlier = std::ranges::find(found_.checks, check.metric, &Check::metric);
  if (earlier == found_.checks.end()) {
    found_.checks.push_back(check);
    return;
  }
  const std::vector both{*earlier, check};
  *earlier = *find_worst_check(both);
}

void CheckCollector::add_output(const Verification& verified, std::string_view when) {
  const auto diagnosis = verified.observations.find(diagnosis_key);
  const auto explanation =
      diagnosis == verified.observations.end() ? "" : fmt::format("{}, {}", when, diagnosis->second);
  for (auto check : verified.checks) {
    check.metric.insert(0, "trial_");
    add(check, explanation);
  }
}

void CheckCollector::observe(std::string_view name, std::string value) {
  found_.observations[fmt::format("{}{}", behaviour_prefix, name)] = std::move(value);
}

bool CheckCollector::has_failure() const { return !std::ranges::all_of(found_.checks, passes); }

void CheckCollector::write_to(Verification& verification) const {
  if (found_.checks.empty() && found_.observations.empty())
    throw Error("the contract test made no check and no observation");
  verification.checks.insert(verification.checks.end(), found_.checks.begin(), found_.checks.end());
  verification.observations.insert(found_.observations.begin(), found_.observations.end());
  if (!diagnosis_.empty()) add_diagnosis(verification, diagnosis_);
}

}  // namespace gpuqual::contract
