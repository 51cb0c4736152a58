#include "analysis/compare/decision.hpp"

#include <gmock/gmock.h>

#include "analysis/symptom.hpp"
#include "tests/analysis/run_sets.hpp"

namespace gpuqual::test {
namespace {

Symptom symptom_with(const std::string& family, const std::vector<std::string>& failed_metrics) {
  CaseResult one{.family = family, .outcome = Outcome::failed};
  for (const auto& metric : failed_metrics) one.checks.push_back({.metric = metric, .value = 1});
  return symptom_of(one);
}

TEST(Symptoms, TheMostSeriousFailedCheckDecides) {
  EXPECT_EQ(symptom_with("contract", {"cufft_exec_failed"}), Symptom::call_error);
  EXPECT_EQ(symptom_with("contract", {"cufft_exec_failed", "trial_l2"}), Symptom::wrong_numbers);
  EXPECT_EQ(symptom_with("contract", {"invalid_accepted", "apart_trial_guard_bytes"}), Symptom::stray_write);
  EXPECT_EQ(symptom_with("acme.blur", {"peak_over_bound"}), Symptom::excess_memory);
}

TEST(Symptoms, ACheckThatIsNotKnownToBeMildMeansWrongNumbers) {
  for (const auto* metric : {"cufft_difference", "invalid_accepted", "bits_differ", "anything"})
    EXPECT_EQ(symptom_with("acme.blur", {metric}), Symptom::wrong_numbers) << metric;
  EXPECT_EQ(symptom_with("fft", {}), Symptom::wrong_numbers);
}

class Decisions : public testing::Test {
 protected:
  void expect(Decision decision, const std::string& advice) const {
    const Compared compared(before, after);
    EXPECT_EQ(decision_on(compared.result), decision);
    EXPECT_THAT(compared.summary(), testing::HasSubstr("Next: " + advice));
  }

  RunBuilder before = with_versions(RunBuilder(numbered(3)), "580.1", "12.0.0");
  RunBuilder after = with_versions(before, "580.1", "12.4.0");
};

TEST_F(Decisions, APassIsAdopted) { expect(Decision::adopt, "You can upgrade, and keep"); }

TEST_F(Decisions, ANoisyRunThatPassesIsNotOfferedAsABaseline) {
  after.slow("c/1", 0.5).add_noise("c/1");
  expect(Decision::adopt, "You can upgrade, but take a steadier run");
}

TEST_F(Decisions, AReturnToAnOlderVersionIsNotCalledAnUpgrade) {
  std::swap(before, after);
  expect(Decision::adopt, "You can make the change, and keep");
}

TEST_F(Decisions, APassWithTheSameVersionsIsNoAdviceToUpgrade) {
  after = before;
  expect(Decision::adopt, "If you meant to test an upgrade, it did not take effect");
}

TEST_F(Decisions, ASlowdownLeavesTheChoiceToTheUser) {
  after.slow("c/1", 1.2);
  expect(Decision::adopt_if_tolerable, "You can upgrade if your jobs tolerate");
}

TEST_F(Decisions, AWrongResultOrACrashHoldsItBack) {
  after.slow("c/1", 1.2).check("c/2").status = failed();
  after.check("c/3").status = crashed();
  expect(Decision::hold_back, "Do not upgrade: with it, 1 case gives wrong numbers, 1 crashes.");
}

TEST_F(Decisions, AnErrorThatNoKnownIssueExplainsHoldsItBack) {
  after.check("c/2").status = {.outcome = Outcome::error, .cause = Cause::call};
  expect(Decision::hold_back, "Do not upgrade until you know why 1 case newly failed");
}

TEST_F(Decisions, AnIncompleteRunMayHideWorseThanItsSlowdown) {
  after.slow("c/1", 1.2).finished = false;
  expect(Decision::hold_back, "Do not upgrade yet. Resolve the problems above");
}

TEST_F(Decisions, ACaseThatCanNoLongerBeCheckedHoldsItBack) {
  after.check("c/2").status = skipped(Cause::unsupported);
  expect(Decision::hold_back, "Do not upgrade yet: 1 case could no longer be checked");
}

TEST_F(Decisions, AFailureInBothRunsIsNotBlamedOnTheUpgrade) {
  before.check("c/2").status = after.check("c/2").status = failed();
  expect(Decision::hold_back, "Before you upgrade, find out why 1 case failed with both versions");
}

TEST_F(Decisions, WithoutAVerdictThereIsNoAdviceEitherWay) {
  after.add_noise("c/1");
  expect(Decision::undecided, "Do not decide yet. Measure the unclear times again");
  after.finished = false;
  expect(Decision::undecided, "Do not decide yet. Complete the run");
}

}  // namespace
}  // namespace gpuqual::test
