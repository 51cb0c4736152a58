#include "analysis/run_result.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/analysis/runs.hpp"

namespace gpuqual::test {
namespace {

CaseResults case_result_of(Run run) { return result_of(std::move(run)).cases; }

CaseResult first_of(RunHeader header, const std::vector<Entry>& entries) {
  return case_result_of(finished_run(std::move(header), entries)).front();
}

TEST(CaseResult, TimeIsTheMedianOfTheMediansOfRounds) {
  const auto figures = first_of(header_of({"a"}, 3), {check_of("a"), round_of("a", 1, {1, 1, 1, 1, 1, 1, 900}),
                                                      round_of("a", 2, {7}), round_of("a", 3, {3, 5})});
  EXPECT_EQ(figures.time_ms, 4);
  EXPECT_EQ(figures.spread, 1.5);
  EXPECT_EQ(figures.gb_per_s, 500);
  EXPECT_EQ(figures.gflop_per_s, 1000);
  EXPECT_FALSE(figures.disturbed);
}

TEST(CaseResult, OneRoundHasNoSpread) {
  EXPECT_FALSE(first_of(header_of({"a"}, 1), {check_of("a"), round_of("a", 1)}).spread);
}

TEST(CaseResult, ACaseThatWentWrongInAnyRoundHasNoTime) {
  auto wrong = round_of("a", 2, {}, failed("wrong when timed"));
  wrong.repeat = "again";
  const auto figures = first_of(header_of({"a"}, 2), {check_of("a"), round_of("a", 1), wrong});
  EXPECT_EQ(figures.outcome, Outcome::failed);
  EXPECT_EQ(figures.reason, "wrong when timed");
  EXPECT_EQ(figures.repeat, "again");
  EXPECT_FALSE(figures.time_ms || figures.gb_per_s || figures.plan_ms);
}

TEST(CaseResult, InvalidSamplesGiveNoTime) {
  for (const auto& samples : std::vector<std::vector<double>>{{}, {1, NAN, 1}, {INFINITY}, {-1}}) {
    EXPECT_FALSE(first_of(header_of({"a"}, 1), {check_of("a"), round_of("a", 1, samples)}).time_ms);
  }
}

TEST(CaseResult, ATimeOfZeroGivesNoRate) {
  const auto figures = first_of(header_of({"a"}, 1), {check_of("a"), round_of("a", 1, {0})});
  EXPECT_EQ(figures.time_ms, 0);
  EXPECT_FALSE(figures.gb_per_s || figures.gflop_per_s);
}

TEST(CaseResult, OneDisturbedRoundMarksTheTime) {
  EXPECT_TRUE(first_of(header_of({"a"}, 2), {check_of("a"), round_of("a", 1), disturbed(round_of("a", 2))}).disturbed);
}

TEST(CaseResult, TheErrorIsThatOfTheCheckNearestItsTolerance) {
  auto check = check_of("a");
  check.checks = {{"max", 5, 100}, {"l2", 1, 2}, {"guard", 0, 0}};
  const auto figures = first_of(header_of({"a"}), {check});
  EXPECT_EQ(figures.error(), 1);
  EXPECT_EQ(figures.limit(), 2);
}

TEST(CaseResult, ThePeakBeyondTheDataNeedsBothSizesAndNeverWraps) {
  const auto beyond = [](const MemoryUse& memory) {
    auto check = check_of("a");
    check.memory = memory;
    return first_of(header_of({"a"}), {check}).peak_beyond_data_bytes();
  };
  EXPECT_EQ(beyond({.data_bytes = 10, .peak_bytes = 25}), 15U);
  EXPECT_FALSE(beyond({.data_bytes = 10}));
  EXPECT_FALSE(beyond({.data_bytes = 10, .peak_bytes = 5}));
}

TEST(CaseResult, OnlyGpuCasesHaveAShareOfTheCopyBandwidth) {
  const std::string copy(copy_case_id);
  const auto cases = case_result_of(finished_run(
      header_of({"a", "host", copy}, 1), {check_of("a"), check_of("host"), check_of(copy), round_of("a", 1, {4}),
                                          round_of("host", 1, {4}), round_of(copy, 1, {1})}));
  EXPECT_EQ(cases[0].copy_share, 0.25);
  EXPECT_FALSE(cases[1].copy_share);
  EXPECT_EQ(cases[2].copy_share, 1);
}

TEST(CaseResult, ASpeedupNeedsABaselineThatPassedAndMarksAnUntunedOne) {
  auto header = header_of({"a", "host"}, 1);
  for (auto& selected : header.cases) selected.description.baseline = "host";
  const auto against = [&](const CheckResult& baseline) {
    return case_result_of(
        finished_run(header, {check_of("a"), baseline, round_of("a", 1, {2}), round_of("host", 1, {50})}));
  };
  auto baseline = check_of("host");
  EXPECT_EQ(against(baseline)[0].speedup, 25);
  EXPECT_FALSE(against(baseline)[0].baseline_untuned);
  EXPECT_FALSE(against(baseline)[1].speedup);
  baseline.observations["fftw_planner"] = "estimate";
  EXPECT_TRUE(against(baseline)[0].baseline_untuned);
  EXPECT_FALSE(against(check_of("host", failed()))[0].speedup);
}

TEST(CaseResult, ACaseThatWasNotReachedHasNoOutcome) {
  const auto figures = first_of(header_of({"a"}), {});
  EXPECT_FALSE(figures.outcome || figures.error() || figures.checked());
}

}  // namespace
}  // namespace gpuqual::test
