#include <gmock/gmock.h>

#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::StartsWith;

RunBuilder measured() { return RunBuilder({"a", "b"}).with_new_measures(); }

TEST(NewMeasures, EachChangeIsReportedAsWhatItIsAndAsNothingElse) {
  using Edit = void (*)(TimingResult&);
  const std::vector<std::pair<Edit, std::string>> rows{
      {[](TimingResult& round) { round.call_ms = 0.015; }, ""},
      {[](TimingResult& round) { round.call_ms = round.call_ms.value() + 0.3; }, "slower_call a"},
      {[](TimingResult& round) { round.samples_ms = {1, 1, 1, 5, 1, 1, 1, 5}; }, "slow_launches a"},
      {[](TimingResult& round) { round.samples_ms = {2, 2, 2, 2}; }, "slower a"},
      {[](TimingResult& round) { round.resident.plan_gpu_bytes = 522 * mib; }, "memory a"},
      {[](TimingResult& round) { round.resident.plan_host_bytes = 257 * mib; }, "host_memory a"},
      {[](TimingResult& round) { round.resident.process_gpu_bytes = 1468 * mib; }, "process_memory *"},
      {[](TimingResult& round) { round.resident.process_host_bytes = 500 * mib; }, "host_memory *"},
      {[](TimingResult& round) { round.deterministic = round.round != 3; }, "nondeterministic a"}};
  for (const auto& [edit, findings] : rows) {
    const Compared compared(measured(), measured().each_round("a", edit));
    EXPECT_EQ(compared.findings(), findings);
    EXPECT_EQ(compared.status(), findings.empty() ? 0 : 1) << findings;
  }
}

TEST(NewMeasures, CodeThatNewCasesLoadIsNoGrowthOfTheProcess) {
  const auto findings_with = [](int cases, std::uint64_t more_bytes) {
    auto after = RunBuilder(numbered(cases)).with_new_measures();
    for (auto& round : after.rounds) *round.resident.process_host_bytes += more_bytes;
    return Compared(RunBuilder(numbered(30)).with_new_measures(), after).findings();
  };
  EXPECT_EQ(findings_with(32, 329 * mib), "");
  EXPECT_EQ(findings_with(32, 600 * mib), "host_memory *");
  EXPECT_EQ(findings_with(30, 329 * mib), "host_memory *");
}

TEST(NewMeasures, GrowthThatNewCasesMayExplainIsListedAsNotCompared) {
  const auto before = RunBuilder(numbered(100)).with_new_measures();
  auto after = RunBuilder(numbered(108)).with_new_measures();
  EXPECT_THAT(Compared(before, after).summary(), testing::Not(testing::HasSubstr("the process's")));
  for (auto& round : after.rounds) *round.resident.process_gpu_bytes += 1500 * mib;
  const Compared compared(before, after);
  const auto told = testing::HasSubstr("the process's GPU memory, which grew by 1.5 GiB");
  EXPECT_EQ(compared.status(), 0);
  EXPECT_THAT(compared.summary(), told);
  EXPECT_THAT(compared.notes(), testing::Contains(told));
}

TEST(NewMeasures, NewCpuCasesExplainNoGrowthOnTheGpu) {
  auto after = RunBuilder({"a", "b", "host/1"}).with_new_measures();
  for (auto& round : after.rounds) *round.resident.process_gpu_bytes += 200 * mib;
  EXPECT_EQ(Compared(measured(), after).findings(), "process_memory *");
}

TEST(NewMeasures, AChangeInOnlySomeRoundsIsFoundToo) {
  using Edit = void (*)(TimingResult&);
  const std::vector<Edit> edits{[](TimingResult& round) { round.samples_ms = {1, 1, 1, 5, 1, 1, 1, 5}; },
                                [](TimingResult& round) { round.call_ms = 0.3; },
                                [](TimingResult& round) { round.plan_ms = 1000; }};
  const auto before = RunBuilder({"a", "b"}, 12).with_new_measures();
  for (const auto edit : edits) {
    const Compared compared(before, RunBuilder(before).each_round("a", [&](TimingResult& round) {
      if (round.round <= 3) edit(round);
    }));
    EXPECT_THAT(compared.findings(), StartsWith("slow_rounds a"));
  }
  const auto larger = measured().each_round("a", [](TimingResult& round) {
    if (round.round > 1) round.resident.plan_gpu_bytes = 8192 * mib;
  });
  EXPECT_EQ(Compared(measured(), larger).findings(), "memory a");
}

TEST(NewMeasures, AShortCpuCaseThatLostItsCoreInOneLaunchOfEachRoundPasses) {
  const auto before = RunBuilder({"host"}).slow("host", 0.005);
  const auto after = RunBuilder(before).each_round("host", [](TimingResult& round) {
    round.samples_ms.resize(24, round.samples_ms.front());
    round.samples_ms.push_back(4);
  });
  EXPECT_EQ(Compared(before, after).findings(), "");
}

TEST(NewMeasures, ARebuiltPluginIsNamed) {
  auto before = measured();
  auto after = measured();
  before.header.machine.plugins = {{"blur.so", "12ab"}};
  after.header.machine.plugins = {{"blur.so", "34cd"}};
  EXPECT_THAT(Compared(before, after).summary(), HasSubstr("plugin blur.so 12ab -> 34cd"));
}

TEST(NewMeasures, MemoryThatThePeakShowsIsReportedOnce) {
  auto after = measured().each_round("a", [](TimingResult& round) { round.resident.plan_gpu_bytes = 522 * mib; });
  after.check("a").memory.peak_bytes = 622 * mib;
  after.check("a").memory.reported_bytes = 512 * mib;
  EXPECT_EQ(Compared(measured(), after).findings(), "memory a");
}

TEST(NewMeasures, AWorkspaceAmongTheBuffersIsNotCountedAsData) {
  const auto with_workspace = [](std::uint64_t bytes) {
    RunBuilder draft({"a"}, 0);
    draft.header.cases[0].description.min_device_bytes = 20 * mib;
    draft.check("a").memory = {.method = MemoryMethod::traced,
                               .data_bytes = 20 * mib + bytes,
                               .reported_bytes = bytes,
                               .peak_bytes = 20 * mib + bytes};
    return draft;
  };
  const Compared compared(with_workspace(3 * mib), with_workspace(5 * mib));
  ASSERT_EQ(compared.findings(), "memory a");
  EXPECT_EQ(compared.result.findings.at(0).before, 3 * mib);
  EXPECT_EQ(compared.result.findings.at(0).after, 5 * mib);
}

TEST(NewMeasures, ALargerContextFailsEvenWhereNothingWasTimed) {
  RunBuilder before({"a"}, 0);
  before.header.machine.gpu.context_bytes = 500 * mib;
  auto after = before;
  after.header.machine.gpu.context_bytes = 900 * mib;
  EXPECT_EQ(Compared(before, after).findings(), "process_memory *");
}

TEST(NewMeasures, WhatTheFirstReleaseDidNotRecordIsListedAsNotCompared) {
  const RunBuilder old({"a", "b"});
  for (const auto& [before, after] : {std::pair(old, measured()), {measured(), old}}) {
    const Compared compared(before, after);
    EXPECT_EQ(compared.status(), 0);
    EXPECT_THAT(compared.notes(), Contains(testing::AllOf(StartsWith("Not compared"), HasSubstr("time in a call"),
                                                          HasSubstr("determinism"))));
  }
}

TEST(NewMeasures, AValueThatIsNoLongerMeasuredLeavesNoVerdict) {
  const Compared compared(measured(), measured().each_round("a", [](TimingResult& round) { round.call_ms.reset(); }));
  EXPECT_THAT(compared.line(), StartsWith("NO VERDICT: the later run no longer measures call_ms in 1 case"));
}

TEST(NewMeasures, AVariableThatChangesResultsIsNamedWhereItDiffers) {
  auto after = measured();
  after.header.machine.host.environment = {{"NVIDIA_TF32_OVERRIDE", "1"}, {"CUDA_VISIBLE_DEVICES", "3"}};
  EXPECT_THAT(Compared(measured(), after).line(), testing::EndsWith("timed; NVIDIA_TF32_OVERRIDE unset -> 1"));
}

}  // namespace
}  // namespace gpuqual::test
