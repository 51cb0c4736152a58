#include "analysis/fleet/fleet_comparison.hpp"

#include <gmock/gmock.h>

#include <ranges>

#include "gpuqual/errors.hpp"
#include "report/fleet/fleet_verdict.hpp"
#include "tests/analysis/fleets.hpp"

namespace gpuqual::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string line_of(const FleetComparison& fleet, std::size_t model = 0) {
  return model_text(fleet.models.at(model), GpuNames(Privacy::keep, {}, {})).line();
}

struct Upgraded {
  FleetBuilder before;
  FleetBuilder after;
  CompareOptions options{Thresholds()};

  explicit Upgraded(int nodes, Noisiness noise = {}, unsigned seed = 0)
      : before(nodes, 2 * seed, "1", noise), after(nodes, 2 * seed + 1, "2", noise) {}

  FleetComparison verdict(std::vector<MissingRun> absent = {}) {
    return compare_fleets(before.runs(), after.runs(), std::move(absent), options);
  }

  std::string line() { return line_of(verdict()); }
};

std::vector<std::string> regressed_gpus(const FleetComparison& fleet) {
  std::vector<std::string> gpus;
  for (const auto& one : fleet.models.at(0).groups.at(0).regressed)
    gpus.push_back(one.comparison->runs.after.directory);
  return gpus;
}

TEST(FleetComparison, FiveHundredHealthyGpusPass) {
  EXPECT_EQ(Upgraded(500).line(),
            "PASS for Model T: no regression; 500 of 500 GPUs compared, in 20 cases; driver 1 -> 2");
}

TEST(FleetComparison, GpusThatDriftFromDayToDayRaiseNoAlarm) {
  Upgraded fleet(300, {.between_runs = 0.008, .between_rounds = 0.001});
  const auto verdict = fleet.verdict();
  EXPECT_EQ(verdict.verdict.exit_status(), 0) << line_of(verdict, 0);
  const auto fails_alone = [&](std::size_t gpu) {
    return compare(fleet.before.summaries[gpu], fleet.after.summaries[gpu], fleet.options).verdict.exit_status() == 1;
  };
  EXPECT_GT(std::ranges::count_if(std::views::iota(0U, 300U), fails_alone), 10);
}

TEST(FleetComparison, AFasterGpuDoesNotExcuseASlowerOne) {
  Upgraded fleet(40, {.between_runs = 0.001, .between_rounds = 0.001});
  for (auto& draft : fleet.after.drafts) slow_all(draft, 1.01);
  for (const int node : {1, 2}) slow_all(fleet.after.node(node), 1.07);
  slow_all(fleet.after.node(40), 0.96);
  EXPECT_THAT(regressed_gpus(fleet.verdict()), ElementsAre("node1", "node2"));
}

TEST(FleetComparison, ASlowdownFailsHoweverManyGpusHaveIt) {
  for (int slow = 1; slow <= 20; ++slow) {
    Upgraded fleet(20, {.between_runs = 0.001, .between_rounds = 0.001});
    for (int node = 1; node <= 20; ++node) fleet.after.node(node).slow("c/5", node <= slow ? 1.05 : 1.004);
    EXPECT_THAT(fleet.line(), StartsWith("FAIL")) << slow;
  }
}

TEST(FleetComparison, NoNumberOfFasterGpusExcusesSlowOnes) {
  for (int fast = 1; fast <= 16; ++fast) {
    Upgraded fleet(20, {.between_runs = 0.001, .between_rounds = 0.001});
    for (int node = 1; node <= 4; ++node) fleet.after.node(node).slow("c/5", 1.06);
    for (int node = 5; node < 5 + fast; ++node) fleet.after.node(node).slow("c/5", 0.98);
    EXPECT_THAT(regressed_gpus(fleet.verdict()), ElementsAre("node1", "node2", "node3", "node4")) << fast;
  }
}

TEST(FleetComparison, DriftExcusesOnlyAFewGpusAndNamesThem) {
  // From 2% faster to `most` slower, in even steps.
  const auto spread = [](Upgraded& fleet, double most) {
    for (int node = 1; node <= 20; ++node) fleet.after.node(node).slow("c/5", 0.98 + (most + 0.02) * (node - 1) / 19);
  };
  Upgraded few(20, {.between_runs = 0, .between_rounds = 0.0002});
  spread(few, 0.032);
  const auto verdict = few.verdict();
  EXPECT_THAT(line_of(verdict, 0), StartsWith("PASS for Model T: no regression; 1 GPU had a slowdown that may"));
  EXPECT_EQ(verdict.models.at(0).groups.at(0).excused.at(0).comparison->runs.after.directory, "node20");
  Upgraded many(20, {.between_runs = 0, .between_rounds = 0.0002});
  spread(many, 0.045);
  EXPECT_THAT(many.line(), StartsWith("NO VERDICT for Model T: 1 time grew on too many GPUs"));
}

TEST(FleetComparison, TheNumberOfGpusDoesNotExcuseANoisySlowdownOnHalfOfThem) {
  Upgraded fleet(20, {.between_runs = 0, .between_rounds = 0.001});
  for (int node = 1; node <= 10; ++node) {
    int round = 0;
    fleet.after.node(node).each_round("c/5", [&](TimingResult& one) { one.samples_ms[0] *= 1.038 + 0.006 * round++; });
  }
  EXPECT_THAT(fleet.line(), StartsWith("FAIL for Model T: 10 GPUs with regressions"));
}

TEST(FleetComparison, NoDriftExcusesTwiceTheThreshold) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    Upgraded fleet(20, {.between_runs = 0.001, .between_rounds = 0.004}, seed);
    for (int node = 1; node <= 20; ++node) fleet.after.node(node).slow("c/5", node <= 2 ? 1.08 : 0.975 + 0.002 * node);
    EXPECT_NE(fleet.verdict().verdict.exit_status(), 0) << seed;
  }
}

TEST(FleetComparison, GpusWithFewerCasesInTheirBaselinesThanAPeerHaveNoVerdict) {
  Upgraded fleet(4);
  for (const int node : {1, 2, 3}) fleet.before.node(node) = FleetBuilder(3, 0, "1", {}, 2).node(node);
  EXPECT_THAT(fleet.line(),
              StartsWith("NO VERDICT for Model T: 3 GPUs must be run again; 4 of 4 GPUs compared, in 2 to 20 cases"));
}

TEST(FleetComparison, AGpuThatSkipsTheSameCasesInBothRunsPasses) {
  Upgraded fleet(4);
  for (auto* side : {&fleet.before, &fleet.after}) {
    for (const auto* id : {"c/1", "c/2", "c/3"}) side->node(1).check(id).status = skipped(Cause::unsupported);
  }
  EXPECT_THAT(fleet.line(), StartsWith("PASS for Model T: no regression; 4 of 4 GPUs compared, in 17 to 20 cases"));
}

TEST(FleetComparison, AmongFiveHundredNodesBadGpusAreDistinguishedFromABadDriver) {
  Upgraded fleet(500);
  for (auto& draft : fleet.after.drafts) draft.slow("c/5", 1.2);
  fleet.after.node(7).check("c/3").status = failed();
  slow_all(fleet.after.node(99), 1.25);
  // It was slow before, too.
  for (auto* side : {&fleet.before, &fleet.after}) slow_all(side->node(100), 1.5);
  const auto verdict = fleet.verdict();
  EXPECT_EQ(verdict.verdict.exit_status(), 1);
  EXPECT_THAT(regressed_gpus(verdict), ElementsAre("node7", "node99"));
  const auto& shared = verdict.models.at(0).groups.at(0).shared;
  ASSERT_EQ(shared.size(), 1);
  EXPECT_EQ(shared[0].finding.id, "c/5");
  EXPECT_NEAR(*shared[0].finding.ratio, 1.2, 0.01);
}

TEST(FleetComparison, ASlowdownThatNoiseHidesOnEachGpuShowsInAllTogether) {
  Upgraded fleet(60, {.between_rounds = 0.03});
  for (auto& draft : fleet.after.drafts) draft.slow("c/5", 1.05);
  const auto verdict = fleet.verdict();
  EXPECT_THAT(line_of(verdict, 0), StartsWith("FAIL for Model T: 1 regression on most GPUs"));
  EXPECT_EQ(verdict.models.at(0).groups.at(0).shared.at(0).gpus, 0);
}

TEST(FleetComparison, AChangeThatWasAcceptedPasses) {
  Upgraded fleet(12);
  for (auto& draft : fleet.after.drafts) draft.slow("c/5", 1.2);
  fleet.options.acceptances = read_acceptances("file", "c/5 slower 30% agreed");
  EXPECT_THAT(fleet.line(), StartsWith("PASS"));
}

TEST(FleetComparison, EachModelHasAVerdictOfItsOwn) {
  Upgraded fleet(6);
  for (const int node : {5, 6}) {
    for (auto* side : {&fleet.before, &fleet.after}) side->node(node).header.machine.gpu.name = "Model U";
    fleet.after.node(node).check("c/1").status = failed();
  }
  const auto verdict = fleet.verdict();
  EXPECT_EQ(fleet_text(verdict).line(), "FAIL: 1 GPU model failed (wrong); 1 GPU model passed");
  EXPECT_THAT(line_of(verdict, 0), StartsWith("PASS for Model T"));
  EXPECT_THAT(line_of(verdict, 1), StartsWith("FAIL for Model U: 1 regression on most GPUs"));
}

TEST(FleetComparison, AGpuIsFollowedToAnotherNode) {
  Upgraded fleet(4);
  for (auto* side : {&fleet.before, &fleet.after}) slow_all(side->node(1), 2);
  std::swap(fleet.after.node(1).header.machine.host.name, fleet.after.node(2).header.machine.host.name);
  EXPECT_THAT(fleet.line(), StartsWith("PASS"));
}

TEST(FleetComparison, AReplacedGpuIsComparedWithTheOldOneUnlessItIsAnotherModel) {
  Upgraded fleet(4);
  fleet.after.node(1).header.machine.gpu.uuid = "new";
  EXPECT_THAT(fleet.line(), HasSubstr("4 of 4 GPUs compared"));
  fleet.after.node(1).header.machine.gpu.name = "Model U";
  EXPECT_EQ(fleet_text(fleet.verdict()).line(), "NO VERDICT: 2 GPU models had no verdict");
}

TEST(FleetComparison, OneNodeThatNeverReportedLeavesNoVerdict) {
  Upgraded fleet(100);
  EXPECT_EQ(fleet_text(fleet.verdict({{"node101"}})).line(),
            "NO VERDICT: 1 expected run is missing; 1 GPU model passed");
  fleet.after.drafts.pop_back();
  const auto verdict = fleet.verdict({{"node100"}});
  EXPECT_THAT(line_of(verdict, 0), StartsWith("NO VERDICT for Model T: 1 GPU never reported; 99 of 100"));
  EXPECT_THAT(verdict.absent, IsEmpty());
}

TEST(FleetComparison, AFewNoisyOrNewGpusAreToleratedAndAnIncompleteOrFailingOneIsNot) {
  Upgraded fleet(50);
  for (const auto& id : numbered(20)) fleet.after.node(1).add_noise(id);
  fleet.before.drafts.pop_back();
  EXPECT_THAT(fleet.line(),
              StartsWith("PASS for Model T: no regression; 1 GPU had times too noisy to judge; 1 GPU had no baseline"));
  fleet.after.node(2).finished = false;
  EXPECT_THAT(fleet.line(), StartsWith("NO VERDICT for Model T: 1 GPU must be run again"));
  fleet.after.node(50).check("c/1").status = failed();
  EXPECT_THAT(fleet.line(), StartsWith("FAIL for Model T: 1 GPU without a baseline failed"));
}

TEST(FleetComparison, ManyNoisyGpusLeaveNoVerdict) {
  EXPECT_THAT(Upgraded(10, {.between_rounds = 0.05}).line(), StartsWith("NO VERDICT"));
}

TEST(FleetComparison, AGpuThatKeptItsOldDriverLeavesNoVerdictUnlessItHadTheNewOne) {
  Upgraded fleet(4);
  fleet.after.node(3).header.machine.gpu.driver = "1";
  EXPECT_THAT(fleet.line(), StartsWith("NO VERDICT for Model T: 1 GPU missed the upgrade"));
  fleet.before.node(3).header.machine.gpu.driver = fleet.after.node(3).header.machine.gpu.driver = "2";
  EXPECT_THAT(fleet.line(), StartsWith("PASS"));
  for (auto* side : {&fleet.before, &fleet.after}) {
    side->node(3).header.machine.gpu.driver = "3";
    side->node(4).header.machine.gpu.driver = "1";
    side->node(4).header.machine.gpu.name = "Model U";
  }
  EXPECT_EQ(fleet_text(fleet.verdict()).line(), "NO VERDICT: 1 GPU model had no verdict; 1 GPU model passed");
}

TEST(FleetComparison, AFleetComparedWithItselfIsBadInput) {
  FleetBuilder fleet(4, 1);
  EXPECT_EQ(compare_fleets(fleet.runs(), fleet.runs(), {}, {Thresholds()}).verdict.exit_status(), 2);
}

TEST(FleetComparison, NoiseDoesNotExcuseALargeSlowdownOnOneGpuOfManyWhichIsNamed) {
  for (const int nodes : {4, 60}) {
    Upgraded fleet(nodes);
    fleet.after.node(3).each_round("c/5", [](TimingResult& round) { round.samples_ms[0] *= 0.9 + 0.1 * round.round; });
    const auto verdict = fleet.verdict();
    EXPECT_EQ(verdict.verdict.exit_status(), 3) << nodes;
    EXPECT_THAT(fleet_verdict_text(verdict, {Format::terminal, Privacy::keep}),
                HasSubstr("node3: NO VERDICT: c/5 must be"));
  }
}

TEST(FleetComparison, ANewGpuThatShowsAKnownIssueHasNotFailed) {
  Upgraded fleet(50);
  fleet.before.drafts.pop_back();
  fleet.after.node(50).check("c/1").status.outcome = Outcome::known;
  EXPECT_THAT(fleet.line(), StartsWith("PASS"));
}

TEST(FleetComparison, TwoRunsOfOneGpuAreRejected) {
  Upgraded fleet(3);
  fleet.after.node(3).header.machine.gpu.uuid = "0123-1";
  EXPECT_THAT([&] { fleet.verdict(); }, testing::ThrowsMessage<UsageError>(HasSubstr("node1 and node3")));
}

}  // namespace
}  // namespace gpuqual::test
