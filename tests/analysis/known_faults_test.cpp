#include <gmock/gmock.h>

#include <cmath>

#include "analysis/run_result.hpp"
#include "analysis/run_verdict.hpp"
#include "report/finding_text.hpp"
#include "results/record.hpp"
#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

RunResult stored_run(const std::string& path) { return result_of(read_run(GPUQUAL_PROJECT "/" + path, Keep::figures)); }

TEST(KnownFaults, AnUpgradeThatKeepsSixFailuresAndFixesOnePasses) {
  const auto before = stored_run("fixtures/records/h200-cuda-13.0");
  const auto after = stored_run("fixtures/records/h200-cufft-of-cuda-13.4");
  EXPECT_TRUE(judge_run(after).passed()) << "its record calls the six failed";
  const auto comparison = compare(before, after, {Thresholds()});
  EXPECT_THAT(verdict_text(comparison).line(), testing::AllOf(StartsWith("PASS"), HasSubstr("6 known failures")));
  EXPECT_THAT(lines_of(summary_of(comparison)), HasSubstr("1 that accepted invalid input now rejects it"));
  const auto fixed = std::ranges::find(comparison.findings, FindingKind::fixed, &Finding::kind);
  ASSERT_NE(fixed, comparison.findings.end());
  EXPECT_THAT(detail_of(*fixed), HasSubstr("Planning a 2D transform"));
  EXPECT_THAT(verdict_text(compare(after, before, {Thresholds()})).line(),
              StartsWith("FAIL: 1 regression (1 known issue)"));
}

/// Returns the number of known failures in each run under reports/`parent`, and expects no other failure there.
std::vector<std::size_t> known_failures_in(const std::string& parent) {
  std::vector<std::size_t> known;
  for (const auto& path : runs_in(GPUQUAL_PROJECT "/reports/" + parent)) {
    const auto counts = count_outcomes(result_of(read_run(path, Keep::figures)).cases);
    EXPECT_EQ(counts.failed + counts.errors, 0U) << path;
    known.push_back(counts.known);
  }
  return known;
}

TEST(KnownFaults, EveryFailureOfThePublishedReleasesIsKnown) {
  using testing::AllOf, testing::Contains, testing::Each, testing::Ge, testing::Gt, testing::SizeIs;
  EXPECT_THAT(known_failures_in("releases"), AllOf(SizeIs(Ge(8U)), Each(Gt(0U))));
  EXPECT_THAT(known_failures_in("standard"), AllOf(SizeIs(Ge(2U)), Each(Gt(0U))));
  EXPECT_THAT(known_failures_in("bisections/dropped-terms"), Contains(1U).Times(5));
  EXPECT_THAT(known_failures_in("bisections/new-thread"), Contains(1U).Times(9));
}

/// A real run of `standard`, as a release that knew no fault of these versions would have recorded it.
Run with_other_versions(const std::string& cufft, const std::string& cublas) {
  const auto real = read_run(GPUQUAL_PROJECT "/fixtures/runs/h100-cuda-13.0", Keep::figures);
  RunHeader header{.started = "2031", .settings = real.settings(), .machine = real.latest_machine()};
  for (auto& library : header.machine.libraries) {
    if (library.name == "cufft") library.version = cufft;
    if (library.name == "cublas") library.version = cublas;
  }
  std::vector<Entry> entries;
  for (auto record : real.cases()) {
    header.cases.push_back({record.description, record.timed, record.added});
    auto& check = record.check.value();
    if (check.status.outcome == Outcome::known) check.status.outcome = Outcome::failed;
    check.known_issue.clear();
    entries.emplace_back(check);
    for (auto& round : record.rounds) {
      round.id = check.id;
      entries.emplace_back(round);
    }
  }
  return finished_run(header, entries);
}

TEST(KnownFaults, AVersionThatNoEntryNamesPassesWithItsFaultsKnown) {
  const auto before = stored_run("fixtures/runs/h100-cuda-13.0");
  const auto after = result_of(with_other_versions("12.1.0.7", "13.11.0.59"));
  EXPECT_TRUE(judge_run(after).passed());
  EXPECT_EQ(count_outcomes(after.cases).known, 27);
  EXPECT_THAT(verdict_text(compare(before, after, {Thresholds()})).line(),
              testing::AllOf(StartsWith("PASS"), HasSubstr("27 known failures")));
}

TEST(KnownFaults, AFaultThatReturnsInAVersionThatWasFreeOfItFails) {
  const auto tally = count_outcomes(result_of(with_other_versions("12.5.0.1", "13.1.0.3")).cases);
  EXPECT_EQ(tally.failed, 1);
  EXPECT_EQ(tally.known, 26);
}

// This race gave an error of 1.17 in one run, and NaN in another with the same cuFFT.
TEST(KnownFaults, TheErrorOfAFaultWhoseOutputVariesIsNotCompared) {
  const auto before = stored_run("fixtures/runs/h200-cuda-13.0");
  const auto findings_after_nan_in = [&](const std::string& id) {
    auto after = stored_run("fixtures/runs/h200-cuda-13.0");
    for (auto& check : std::ranges::find(after.cases, id, &CaseResult::id)->checks) {
      if (!passes(check)) check.value = NAN;
    }
    return std::ranges::count(compare(before, after, {Thresholds()}).findings, FindingKind::worse, &Finding::kind);
  };
  EXPECT_EQ(findings_after_nan_in("fft/c2r/f16/65536/batch=3/inplace"), 0);
  EXPECT_EQ(findings_after_nan_in("dense/xgetrf/f32/3/data=nan_example"), 1);
}

RunBuilder showing(Outcome outcome, const std::vector<Check>& checks) {
  RunBuilder draft({"a", "b"});
  draft.check("a").status.outcome = outcome;
  draft.check("a").checks = checks;
  return draft;
}

TEST(KnownFaults, AComparisonSaysHowEachKnownFailureChanged) {
  using enum Outcome;
  const Check wrong{"l2", 1, 1e-6};
  const Check lost{"nan_lost", 3, 0};
  const Check right{"l2", 1e-7, 1e-6};
  const std::vector<std::tuple<RunBuilder, RunBuilder, std::string, int>> rows{
      {showing(passed, {right}), showing(known, {wrong}), "known a", 1},
      {showing(known, {wrong}), showing(known, {{"l2", 14, 1e-6}}), "known_unchanged a", 0},
      {showing(failed, {wrong}), showing(known, {wrong}), "known_unchanged a", 0},
      {showing(known, {wrong}), showing(known, {right, lost}), "changed_symptom a", 1},
      {showing(known, {wrong}), showing(failed, {wrong, lost}), "changed_symptom a", 1},
      {showing(known, {wrong, lost}), showing(known, {wrong}), "milder_symptom a", 0},
      {showing(known, {wrong}), showing(known, {{"l2", 1e6, 1e-6}}), "worse a", 1},
      {showing(known, {wrong}), showing(known, {{"l2", NAN, 1e-6}}), "worse a", 1},
      {showing(known, {lost}), showing(known, {{"nan_lost", 7, 0}}), "worse a", 1},
      {showing(known, {wrong}), showing(failed, {wrong}), "still_failing a", 1},
      {showing(known, {wrong}), showing(error, {}), "crashed a", 1},
      {showing(known, {wrong}), showing(passed, {right}), "fixed a", 0}};
  for (const auto& [before, after, findings, status] : rows) {
    const Compared compared(before, after);
    EXPECT_EQ(compared.findings(), findings);
    EXPECT_EQ(compared.status(), status) << findings;
  }
}

RunBuilder with_error(Outcome outcome, const std::string& status) {
  auto draft = showing(outcome, {});
  draft.check("a").status = {outcome, Cause::call, "a call failed: " + status};
  return draft;
}

TEST(KnownFaults, AComparisonSaysHowEachKnownErrorChanged) {
  using enum Outcome;
  const auto refused = with_error(known, "CUBLAS_STATUS_NOT_SUPPORTED");
  const auto wrong = showing(known, {{"l2", 1, 1e-6}});
  const std::vector<std::tuple<RunBuilder, RunBuilder, std::string, int>> rows{
      {refused, refused, "known_unchanged a", 0},
      {with_error(error, "CUBLAS_STATUS_NOT_SUPPORTED"), refused, "known_unchanged a", 0},
      {refused, showing(passed, {}), "fixed a", 0},
      {showing(passed, {}), refused, "known a", 1},
      {refused, with_error(error, "CUBLAS_STATUS_NOT_SUPPORTED"), "still_failing a", 1},
      {refused, with_error(error, "cudaErrorIllegalAddress"), "crashed a", 1},
      {refused, with_error(known, "cudaErrorIllegalAddress"), "changed_symptom a", 1},
      {with_error(known, "cudaErrorIllegalAddress"), with_error(known, "cudaErrorInvalidAddressSpace"),
       "known_unchanged a", 0},
      {with_error(known, "cudaErrorIllegalAddress"), with_error(error, "cudaErrorInvalidAddressSpace"),
       "still_failing a", 1},
      {refused, wrong, "changed_symptom a", 1},
      {wrong, refused, "changed_symptom a", 1}};
  for (const auto& [before, after, findings, status] : rows) {
    const Compared compared(before, after);
    EXPECT_EQ(compared.findings(), findings);
    EXPECT_EQ(compared.status(), status) << findings;
  }
}

TEST(KnownFaults, AChangedErrorIsDescribedByBothStatuses) {
  const Compared compared(with_error(Outcome::known, "CUFFT_INVALID_PLAN"),
                          with_error(Outcome::known, "CUFFT_INTERNAL_ERROR"));
  EXPECT_THAT(detail_of(compared.result.findings.at(0)), StartsWith("CUFFT_INVALID_PLAN -> CUFFT_INTERNAL_ERROR; "));
}

TEST(KnownFaults, ASummaryNamesTheSilentBugsOfTheLaterRunRightAfterItsResults) {
  const auto before = stored_run("fixtures/runs/h200-cuda-13.0-cufft-of-12.0");
  const auto after = stored_run("fixtures/runs/h200-cuda-13.0");
  const auto row = summary_of(compare(before, after, {Thresholds()})).rows.at(1);
  EXPECT_EQ(row.label, "Silent bugs");
  EXPECT_THAT(row.text, testing::AllOf(HasSubstr("cuBLAS 13.1.0.3 (zero pivots in LU"),
                                       HasSubstr("cuFFT 12.0.0.61 (real 16-bit"), testing::Not(HasSubstr("thread"))));
}

}  // namespace
}  // namespace gpuqual::test
