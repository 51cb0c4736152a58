#include <gmock/gmock.h>

#include <cmath>

#include "report/grouping.hpp"
#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

class Compare : public testing::Test {
 protected:
  void use(const std::vector<std::string>& ids, int rounds = 5) { before = after = RunBuilder(ids, rounds); }
  [[nodiscard]] Compared compared() const { return {before, after, options}; }
  [[nodiscard]] std::string findings() const { return compared().findings(); }
  [[nodiscard]] int status() const { return compared().status(); }
  [[nodiscard]] std::string line() const { return compared().line(); }
  [[nodiscard]] std::string summary() const { return compared().summary(); }
  [[nodiscard]] std::vector<std::string> notes() const { return compared().notes(); }

  RunBuilder before{{"a", "b"}};
  RunBuilder after = before;
  CompareOptions options{Thresholds()};
};

TEST_F(Compare, UnchangedRunsPassAndSayHowMuchWasCompared) {
  after.check("b").digest = "d2";
  EXPECT_EQ(status(), 0);
  EXPECT_EQ(line(), "PASS: no regression; 2 of 2 cases compared, 2 timed; no version changed");
  EXPECT_THAT(summary(),
              HasSubstr("on Model T, driver 580.1\nResults: no new failure in 2 cases\nSpeed: 2 unchanged\n"));
  EXPECT_THAT(notes(), Contains("Bit-identical outputs, for information: 1 of 2."));
  EXPECT_THAT(notes(), Contains(HasSubstr("execution on the GPU +3.1%")));
}

TEST_F(Compare, FindingsComeWorstFirst) {
  const std::vector<std::string> ids{"faster", "error", "leak", "memory", "plan",  "slow", "slowest",
                                     "skip",   "known", "hang", "crash",  "wrong", "gone"};
  before = RunBuilder(ids);
  after = RunBuilder({ids.begin(), ids.end() - 1});
  after.check("wrong").status = failed();
  after.check("crash").status = crashed();
  after.check("hang").status = {.outcome = Outcome::error, .cause = Cause::timeout};
  after.check("known").status.outcome = Outcome::known;
  after.check("skip").status = skipped(Cause::too_large);
  after.slow("slow", 1.05).slow("slowest", 2).slow("faster", 0.9);
  after.each_round("plan", [](TimingResult& round) { *round.plan_ms *= 1.5; });
  after.check("memory").memory.peak_bytes = 112 * mib;
  after.check("leak").memory.leaked_bytes = 512;
  after.check("error").checks[0].value = 0.9;
  EXPECT_EQ(findings(),
            "wrong wrong; crashed crash; hung hang; known known; skipped skip; vanished gone; slower slowest; "
            "slower slow; slower_planning plan; memory memory; leak leak; error_growth error; faster faster");
  EXPECT_EQ(status(), 1);
}

TEST_F(Compare, ImprovementsPass) {
  after.check("a").status = failed();
  after.slow("b", 1.1).check("b").memory = {MemoryMethod::traced, 100 * mib, 0, 100 * mib, 200 * mib, mib};
  after.check("b").checks[0].value = 0.9;
  std::swap(before, after);
  EXPECT_EQ(findings(), "fixed a; faster b; less_memory b; smaller_leak b; smaller_error b");
  EXPECT_EQ(status(), 0);
}

TEST(CompareTimes, AClearGainInThreeRoundsIsNotCalledUnchanged) {
  const auto with_gain = [](double ratio) {
    RunBuilder earlier(numbered(122), 3);
    auto later = earlier;
    earlier.each_round("c/1", [](TimingResult& one) { one.samples_ms.front() *= 1 + 0.01 * (one.round - 2); });
    return Compared(earlier, later.slow("c/1", ratio)).findings();
  };
  EXPECT_EQ(with_gain(0.8), "faster c/1");
  EXPECT_EQ(with_gain(0.96), "") << "its interval reaches into the threshold";
}

TEST_F(Compare, SmallChangesOfMemoryAndErrorAreNotReported) {
  after.check("a").memory.peak_bytes = 110 * mib + mib / 2;
  after.check("b").checks[0].value = 0.3;
  EXPECT_EQ(findings(), "");
}

TEST_F(Compare, SampledMemoryNeedsALargerChangeAndSaysSo) {
  for (auto& check : before.checks) check.memory.method = MemoryMethod::sampled;
  after.check("a").memory = {MemoryMethod::sampled, 100 * mib, 0, 100 * mib, 130 * mib, 2 * mib};
  after.check("b").memory = {MemoryMethod::sampled, 100 * mib, 0, 100 * mib, 300 * mib, 0};
  EXPECT_EQ(findings(), "memory b");
  EXPECT_THAT(notes(), Contains(HasSubstr("sampled")));
}

TEST_F(Compare, FailureFailsEvenIfItIsOldOrItsCaseIsNew) {
  before.check("a").status = after.check("a").status = failed();
  EXPECT_EQ(findings(), "still_failing a");
  EXPECT_EQ(status(), 1);
  before = RunBuilder({"b"});
  EXPECT_EQ(findings(), "wrong a");
}

TEST_F(Compare, WrongAnswerInOneRoundIsWrong) {
  after.rounds[3].status = failed();
  EXPECT_EQ(findings(), "wrong a");
}

TEST_F(Compare, BrokenGpuFails) {
  after.header.machine = machine_with(GpuState::broken);
  EXPECT_THAT(line(), StartsWith("FAIL: in the later run, the GPU cannot be used"));
}

TEST_F(Compare, TruncatedRunIsComparedAsFarAsItGoesAndNeverPasses) {
  after.finished = false;
  EXPECT_EQ(status(), 3);
  after.checks.pop_back();
  after.rounds.resize(5);
  EXPECT_THAT(line(), HasSubstr("the later run is incomplete (the run did not finish, 1 case not reached)"));
  EXPECT_THAT(summary(), HasSubstr("Not compared: 1 case that one run skipped or lacks"));
  EXPECT_EQ(Compared(after, before).status(), 3);
  after.slow("a", 1.2);
  EXPECT_EQ(findings(), "slower a");
  EXPECT_EQ(status(), 1);
}

TEST_F(Compare, BusyGpuGivesNoVerdictAndNoFinding) {
  after.check("a").status = skipped(Cause::busy);
  after.slow("b", 2).each_round("b", [](TimingResult& round) { round.disturbed = true; });
  EXPECT_EQ(findings(), "inconclusive b");
  EXPECT_EQ(status(), 3);
}

TEST_F(Compare, RunsWithOnlyTheCopyCaseInCommonHaveNoVerdict) {
  before = RunBuilder({"a", "machine/copy"});
  after = RunBuilder({"b", "machine/copy"});
  EXPECT_THAT(line(), StartsWith("NO VERDICT: the runs have no case in common"));
}

TEST_F(Compare, GpuThatOnlyTheLaterRunTestedHasNoVerdict) {
  use({"host", "a"}, 0);
  before.check("a").status = skipped(Cause::no_gpu);
  EXPECT_THAT(line(), StartsWith("NO VERDICT: no GPU case was checked in both runs"));
}

TEST_F(Compare, NarrowedComparisonMissesNoCaseAndSaysWhatItLeftOut) {
  after = RunBuilder({"a"});
  options.narrowed = true;
  EXPECT_EQ(status(), 0);
  EXPECT_THAT(line(), HasSubstr("1 more case not requested"));
}

TEST_F(Compare, TimesThatAreMissingOrFromOneRoundAreInconclusive) {
  for (const int rounds : {0, 1}) {
    after = RunBuilder({"a", "b"}, rounds);
    EXPECT_EQ(findings(), "inconclusive a; inconclusive b");
    EXPECT_EQ(status(), 3);
  }
}

TEST_F(Compare, SignificantSlowdownBelowTheThresholdIsTheSame) {
  after.slow("a", 1.02);
  EXPECT_EQ(findings(), "");
  options.thresholds = Thresholds({"1%"});
  EXPECT_EQ(findings(), "slower a");
}

TEST_F(Compare, SlowdownWithinNoiseIsInconclusiveAndMoreThan5PercentOfThatHasNoVerdict) {
  use(numbered(20));
  after.slow("c/1", 1.05).add_noise("c/1");
  EXPECT_EQ(findings(), "inconclusive c/1");
  EXPECT_EQ(status(), 0);
  after.add_noise("c/2");
  EXPECT_EQ(status(), 3);
}

TEST_F(Compare, SignificanceIsCorrectedForTheNumberOfCases) {
  for (const auto& [cases, kind] : {std::pair{1, "slower c/1"}, {300, "inconclusive c/1"}}) {
    use(numbered(cases));
    before.add_noise("c/1");
    after.slow("c/1", 1.3);
    EXPECT_EQ(findings(), kind);
    EXPECT_EQ(status(), cases == 1 ? 1 : 3) << "an interval above the threshold is never a pass";
  }
}

TEST_F(Compare, OneTimeThatIsMissingAmongManyHasNoVerdict) {
  use(numbered(100));
  after.slow("c/7", std::nan(""));
  EXPECT_EQ(line(), "NO VERDICT: c/7 must be measured again (the later run has no time)");
  EXPECT_THAT(summary(), HasSubstr("in 100 cases\nSpeed: 99 unchanged, 1 unclear\n"));
}

TEST_F(Compare, BaselineThatMeasuredLittleHasNoVerdict) {
  before = RunBuilder({"a", "b"}, 0);
  EXPECT_THAT(line(), StartsWith("NO VERDICT: the earlier run did not time 2 cases"));
  before = after;
  before.check("a").status = skipped(Cause::too_large);
  EXPECT_THAT(line(), StartsWith("NO VERDICT: the earlier run skipped 1 case"));
  before = after;
  before.check("a").memory = {};
  after.check("a").memory.leaked_bytes = 4096;
  EXPECT_THAT(line(), StartsWith("NO VERDICT: the earlier run lacks the peak memory of 1 case"));
}

TEST_F(Compare, ToolkitThatNoCaseUsedHasNoVerdict) {
  before.header.settings.alternation = after.header.settings.alternation = "x";
  before.header.settings.toolkit = "/old";
  before.header.machine.libraries = {{.name = "cufft"}, {.name = "cublas", .from_toolkit = true}};
  EXPECT_THAT(line(), StartsWith("NO VERDICT: one of the toolkits supplied no library that a case used"));
  EXPECT_THAT(summary(), HasSubstr("in the earlier run, cuFFT came from the default location, not from --toolkit"));
}

TEST_F(Compare, LibraryIsReportedAsNotComparedOnlyIfBothRunsUsedTheSameCopy) {
  before.header.settings.toolkit = after.header.settings.toolkit = "/kit";
  before.header.machine.libraries = after.header.machine.libraries = {{.name = "cufft", .version = "12"}};
  EXPECT_THAT(
      summary(),
      HasSubstr("Unchanged: driver 580.1; cuFFT 12\nNot compared: cuFFT: both runs used the same version\nNext"));
  after.header.machine.libraries.front().version = "13";
  EXPECT_THAT(
      summary(),
      HasSubstr("Changed: cuFFT 12 -> 13\nConditions: in the earlier run, cuFFT came from the default location"));
}

TEST_F(Compare, MemoryThatALibraryAllocatesOnceIsComparedInTotal) {
  before.check("a").memory.process_bytes = 64 * mib;
  after.check("a").memory.process_bytes = 128 * mib;
  EXPECT_EQ(findings(), "memory *");
}

TEST_F(Compare, ShortPlanThatIsProbablySlowerIsListedAndStillPasses) {
  before.each_round("a", [](TimingResult& round) { round.plan_ms = 0.2; });
  after.each_round("a", [](TimingResult& round) { round.plan_ms = 0.35; }).header.machine.gpu.uuid = "other";
  EXPECT_EQ(findings(), "inconclusive_planning a");
  EXPECT_EQ(status(), 0);
}

TEST_F(Compare, SamplesWithinOneRoundAreNotIndependentEvidence) {
  use({"a"}, 1);
  before.rounds[0].samples_ms.assign(1000, 1);
  after.rounds[0].samples_ms.assign(1000, 2);
  EXPECT_EQ(findings(), "inconclusive a");
}

TEST_F(Compare, HostWorkMayGrowByAQuarter) {
  use({"host", "machine/upload"});
  for (auto* draft : {&before, &after}) draft->header.cases[1].description.family = "machine";
  after.slow("host", 1.2).slow("machine/upload", 1.2);
  options.thresholds = Thresholds({"5%"});
  EXPECT_EQ(findings(), "");
  after.slow("host", 1.2).slow("machine/upload", 1.1);
  EXPECT_EQ(findings(), "slower host; slower machine/upload");
}

TEST_F(Compare, OtherNodeExcusesUpTo2xInHostWorkButNothingInGpuWork) {
  use({"host/1", "host/2", "a"});
  after.slow("host/1", 1.5).slow("host/2", 3).slow("a", 1.05).header.machine.gpu.uuid = "other";
  EXPECT_EQ(findings(), "slower host/2; slower a; inconclusive host/1");
}

TEST_F(Compare, DifferenceBelowTheTimersResolutionIsTheSame) {
  before.slow("a", 0.01);
  after.slow("a", 0.0105);
  EXPECT_EQ(findings(), "");
}

TEST_F(Compare, PlanningWithAnEmptyCacheIsComparedSeparately) {
  after.check("b").first_plan_ms = 2000;
  EXPECT_EQ(findings(), "slower_first_plan *; slower_first_plan b");
  before.header.settings.kept_cache = true;
  EXPECT_EQ(findings(), "");
  EXPECT_THAT(notes(), Contains(HasSubstr("was not compared: a run used --kernel-cache")));
}

TEST_F(Compare, FirstPlanThatLoadsTheLibraryIsLeftOut) {
  after.check("a").first_plan_ms = 20'000;
  EXPECT_EQ(findings(), "");
}

TEST_F(Compare, FirstPlansCountOnlyWhereBothRunsHadTheGpuToThemselves) {
  after.check("b").first_plan_ms = 20'000;
  after.check("b").memory.process_bytes = 500 * mib;
  before.check("b").memory.process_bytes = 0;
  ASSERT_THAT(findings(), testing::AllOf(HasSubstr("slower_first_plan b"), HasSubstr("memory *")));
  after.check("a").parallel = true;
  EXPECT_EQ(findings(), "memory *");
  EXPECT_THAT(notes(), Contains(HasSubstr("did not check the same cases alone")));
  for (auto* draft : {&before, &after}) draft->check("a").parallel = draft->check("b").parallel = true;
  EXPECT_EQ(findings(), "memory *");
}

TEST_F(Compare, BehaviourIsComparedWhereBothRunsObservedIt) {
  before.check("a").observations = {{"behaviour.input", "kept"}, {"behaviour.old", "1"}, {"solved", "1"}};
  after.check("a").observations = {{"behaviour.input", "kept"}, {"behaviour.new", "2"}, {"solved", "2"}};
  EXPECT_EQ(findings(), "");
  after.check("a").observations["behaviour.input"] = "overwritten";
  EXPECT_EQ(findings(), "behaviour a");
  EXPECT_EQ(status(), 0);
}

TEST_F(Compare, ACheckThatDependsOnChangedBehaviourMayVanish) {
  before.check("a").checks.push_back({"apart_l2", 0.1, 1});
  EXPECT_EQ(status(), 3);
  before.check("a").observations = {{"behaviour.misaligned", "refused"}};
  after.check("a").observations = {{"behaviour.misaligned", "accepted"}};
  EXPECT_EQ(status(), 0);
}

TEST_F(Compare, NamedCasesHaveNoVerdictAgainstABaselineThatSkippedThemOrTimedNothing) {
  use(numbered(40));
  before.header.cases[0].named = true;
  before.check("c/1").status = skipped(Cause::unsupported);
  EXPECT_THAT(line(), StartsWith("NO VERDICT: in the earlier run, c/1 had to be skipped"));
  options.allow_skips = options.narrowed = true;
  EXPECT_EQ(status(), 0);
  before = RunBuilder(numbered(40), 0);
  before.header.settings.check_only = true;
  EXPECT_THAT(line(), StartsWith("NO VERDICT: the earlier run did not time 40 cases"));
}

TEST_F(Compare, MachineCasesTellASlowerGpuFromSlowerCode) {
  use({"machine/copy", "a", "b"});
  after.slow("a", 1.1).slow("b", 1.5);
  EXPECT_EQ(compared().result.findings[0].context, FindingContext::gpu_unchanged);
  after.slow("machine/copy", 1.1);
  for (const auto& one : std::vector(compared().result.findings)) {
    EXPECT_EQ(one.context, one.id == "b" ? FindingContext::beyond_gpu : FindingContext::with_gpu);
  }
  EXPECT_THAT(notes(), Contains(StartsWith("GPU bandwidth or FLOP rate has dropped: machine/copy +10.0%")));
}

TEST_F(Compare, PowerCapOnBothSidesIsNormal) {
  for (auto* draft : {&before, &after}) draft->rounds[0].conditions.throttles = {"power cap"};
  EXPECT_EQ(status(), 0);
  EXPECT_THAT(notes(), Contains(HasSubstr("which is normal")));
}

TEST_F(Compare, DifferentGpusAreLabelledAsNotAnUpgrade) {
  after.header.machine.gpu.name = "Model A";
  EXPECT_THAT(line(), StartsWith("PASS (different GPUs, not an upgrade): "));
  EXPECT_THAT(summary(), StartsWith("PASS Model T -> Model A (different GPUs, not an upgrade)"));
  EXPECT_THAT(summary(), testing::Not(HasSubstr("You can ")));
}

TEST_F(Compare, DriftCancelsBetweenAlternatingRuns) {
  before.add_noise("a");
  after.add_noise("a").slow("a", 1.05);
  EXPECT_EQ(findings(), "inconclusive a");
  before.header.settings.alternation = after.header.settings.alternation = "x";
  before.header.machine.libraries = {{.name = "cufft", .version = "11"}};
  after.header.machine.libraries = {{.name = "cufft", .version = "12"}};
  EXPECT_EQ(findings(), "slower a");
  EXPECT_THAT(summary(), HasSubstr("Changed: cuFFT 11 -> 12\nUnchanged: driver 580.1"));
}

TEST_F(Compare, SlowerOrInconclusiveCasesAreMeasuredAgain) {
  const auto suspected = [&] {
    return cases_to_measure_again(result_of(before.run()), result_of(after.run()), options);
  };
  EXPECT_THAT(suspected(), IsEmpty());
  for (const int rounds : {5, 8}) {
    after = RunBuilder({"a", "b"}, rounds);
    after.slow("a", 1.1).add_noise("b").header.settings.rounds = 5;
    EXPECT_EQ(suspected(), (rounds == 5 ? std::set<std::string>{"a", "b"} : std::set<std::string>{"b"}));
  }
}

TEST_F(Compare, RelatedFindingsAreGroupedByWhatTheyShare) {
  use(numbered(60));
  for (int index = 0; index < 60; ++index) {
    const bool f64 = index % 2 == 0;
    const bool prime = index % 3 == 0;
    auto& description = after.header.cases[static_cast<std::size_t>(index)].description;
    description.traits = {{"precision", f64 ? "f64" : "f32"}, {"largest_prime_factor", prime ? "131" : "127"}};
    if ((f64 && prime) || index == 1) after.slow(description.id, index == 1 ? 1.1 : 1.2);
  }
  std::vector<std::pair<std::string, std::size_t>> groups;
  const auto both = compared();
  for (const auto& group : group_findings(both.result.findings, both.result.runs))
    groups.emplace_back(group.title, group.members.size());
  EXPECT_THAT(groups,
              ElementsAre(std::pair("all 10 f64 fft cases with a prime factor over 127", 10), std::pair("", 1)));
}

}  // namespace
}  // namespace gpuqual::test
