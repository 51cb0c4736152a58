#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "analysis/compare/finding.hpp"
#include "analysis/symptom.hpp"

namespace gpuqual {
namespace {

/// An error has grown markedly if it has doubled and has increased by this fraction of its tolerance.
constexpr double min_error_gain = 0.1;
/// The error of an output with fewer elements than this varies a lot by chance, so it must grow fourfold.
constexpr std::uint64_t few_elements = 1000;
/// Under a loose tolerance, growth by this factor also counts, once the increase reaches tolerance / this factor.
constexpr double huge_growth = 1000;

Finding about(const CasePair& pair, FindingKind kind) { return {.kind = kind, .id = pair.either().id, .pair = pair}; }

Finding about_error(const CasePair& pair, FindingKind kind, const Check& before, const Check& after) {
  auto finding = about(pair, kind);
  finding.check = &after;
  finding.before = std::abs(before.value);
  finding.after = std::abs(after.value);
  const double ratio = std::abs(after.value / before.value);
  if (std::isfinite(ratio)) finding.ratio = ratio;
  return finding;
}

/// True if `one` fails a check that `other` does not fail.
bool fails_more_than(const CaseResult& one, const CaseResult& other) {
  return std::ranges::any_of(one.checks, [&](const Check& check) {
    const auto* twin = other.find_check(check.metric);
    return !passes(check) && (twin == nullptr || passes(*twin));
  });
}

/// The error of a wrong answer depends on whatever was in memory, and has differed 14-fold between identical runs. A
/// check with zero tolerance counts faults, and repeats exactly.
bool is_much_worse(const Check& before, const Check& after) {
  if (!std::isfinite(before.value)) return false;
  const double factor = after.limit > 0 ? 100 : 2;
  return !std::isfinite(after.value) || std::abs(after.value) >= factor * std::abs(before.value);
}

/// A kernel that uses a wrong address gets one of two errors, depending only on where that address points. They count
/// as the same error.
FailureKind comparable_failure(const CaseResult& one) {
  auto kind = one.failure_kind();
  if (kind.status == "cudaErrorInvalidAddressSpace") kind.status = "cudaErrorIllegalAddress";
  return kind;
}

bool has_same_error(const CaseResult& one, const CaseResult& other) {
  return one.had_error() && other.had_error() && comparable_failure(one) == comparable_failure(other);
}

/// Classifies the change in a case that gave a wrong answer, or showed a known issue, in both runs.
Finding compare_symptoms(const CasePair& pair) {
  const auto& before = *pair.before;
  const auto& after = *pair.after;
  const bool has_new_error = after.had_error() && comparable_failure(after).status != comparable_failure(before).status;
  if (has_new_error || after.had_error() != before.had_error() || fails_more_than(after, before))
    return about(pair, FindingKind::changed_symptom);
  const bool varies = after.issue && after.issue->output_varies.value_or(false);
  for (const auto& check : after.checks) {
    const auto* earlier = before.find_check(check.metric);
    if (!varies && earlier != nullptr && !passes(check) && is_much_worse(*earlier, check)) {
      return about_error(pair, FindingKind::worse, *earlier, check);
    }
  }
  if (after.outcome == Outcome::failed) return about(pair, FindingKind::still_failing);
  return about(pair, fails_more_than(before, after) ? FindingKind::milder_symptom : FindingKind::known_unchanged);
}

std::optional<FindingKind> kind_of_outcome(const CaseResult* before, const CaseResult& after) {
  const bool had_outcome = before != nullptr && before->has_outcome();
  const bool ran_before = had_outcome && !before->skipped();
  if (after.outcome == Outcome::failed) return FindingKind::wrong;
  if (ran_before && has_same_error(*before, after))
    return after.bad() ? FindingKind::still_failing : FindingKind::known_unchanged;
  if (after.outcome == Outcome::error) {
    if (ran_before && before->outcome == Outcome::error && before->cause == after.cause)
      return FindingKind::still_failing;
    return after.cause == Cause::timeout ? FindingKind::hung : FindingKind::crashed;
  }
  if (after.passed()) return had_outcome && !before->passed() ? std::optional(FindingKind::fixed) : std::nullopt;
  // A library that refused a case, and now returns bad data for it, has become worse even if the bug is known.
  if (had_outcome && before->skipped() && before->cause == Cause::unsupported && is_silently_wrong(after))
    return FindingKind::known;
  if (!ran_before) return std::nullopt;
  if (after.skipped()) return FindingKind::skipped;
  return before->passed() ? FindingKind::known : FindingKind::changed_symptom;
}

void add_outcome(const CasePair& pair, std::vector<Finding>& findings) {
  if (pair.after == nullptr) {
    if (!pair.either().skipped() || !pair.either().has_outcome())
      findings.push_back(about(pair, FindingKind::vanished));
  } else if (pair.both_checked() && !pair.before->passed() && !pair.after->passed()) {
    findings.push_back(compare_symptoms(pair));
  } else if (pair.after->has_outcome()) {
    if (const auto kind = kind_of_outcome(pair.before, *pair.after)) findings.push_back(about(pair, *kind));
  }
}

/// Adds a finding for the metric whose error changed most. Any growth takes precedence over a decrease.
void add_error(const CasePair& pair, std::vector<Finding>& findings) {
  const double factor = pair.after->elements < few_elements ? 4 : 2;
  std::optional<Finding> chosen;
  std::pair<bool, double> largest;
  for (const auto& after : pair.after->checks) {
    const auto* before = pair.before->find_check(after.metric);
    if (before == nullptr || after.limit <= 0) continue;
    const double low = std::min(std::abs(before->value), std::abs(after.value));
    const double high = std::max(std::abs(before->value), std::abs(after.value));
    // A tolerance that was loosened must not hide the error that it was loosened for.
    const std::pair change{std::abs(after.value) > low, (high - low) / std::min(before->limit, after.limit)};
    const bool marked = high >= factor * low && change.second >= min_error_gain;
    const bool huge = low > 0 && high >= huge_growth * low && change.second >= 1 / huge_growth;
    if ((!marked && !huge) || change < largest) continue;
    largest = change;
    chosen = about_error(pair, change.first ? FindingKind::error_growth : FindingKind::smaller_error, *before, after);
  }
  if (chosen) findings.push_back(std::move(*chosen));
}

}  // namespace

void add_outcome_changes(const CasePair& pair, std::vector<Finding>& findings) {
  if (pair.behaviour_changed()) findings.push_back(about(pair, FindingKind::behaviour));
  if (!pair.both_passed()) {
    add_outcome(pair, findings);
    return;
  }
  add_error(pair, findings);
  if (pair.before->deterministic.value_or(false) && !pair.after->deterministic.value_or(true)) {
    findings.push_back(about(pair, FindingKind::nondeterministic));
  }
}

}  // namespace gpuqual
