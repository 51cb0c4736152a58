#include "analysis/run_set/recommendation.hpp"

#include <gmock/gmock.h>

#include "analysis/compare/decision.hpp"
#include "tests/analysis/recommendations.hpp"

namespace gpuqual::test {
namespace {

/// Returns the runs of five GPUs with a driver of that version.
std::vector<RunBuilder> five_gpus(int version) {
  std::vector<RunBuilder> runs(5, on_driver(version));
  for (std::size_t gpu = 0; gpu < runs.size(); ++gpu) runs[gpu].header.machine.gpu.uuid = std::to_string(gpu);
  return runs;
}

using testing::ElementsAre;

TEST(Recommendation, IsTheLatestStackOfEachGpuModelIfAllIsWell) {
  const auto run_set =
      build_run_set({on_driver(1), on_driver(2), with_versions(sized_run({"c/1"}), "1", "9", "Model U")});
  ASSERT_EQ(run_set.recommendations.size(), 2U);
  EXPECT_EQ(run_set.recommendations[0].chosen, 1U);
  EXPECT_FALSE(run_set.recommendations[0].conditional);
  EXPECT_EQ(run_set.recommendations[0].main_stack().upgrade, 0U);
  EXPECT_EQ(run_set.recommendations[1].main_stack().main_run, 2U);
}

TEST(Recommendation, IsNeverAStackWhoseRunFailedOrHasNoVerdict) {
  const auto run_set = build_run_set({on_driver(1), ending_as(on_driver(2), failed()), cut_short(on_driver(3))});
  EXPECT_THAT(objections_of(run_set), ElementsAre(Objection::none, Objection::run_failed, Objection::no_verdict));
  EXPECT_EQ(run_set.recommendations[0].chosen, 0U);
  EXPECT_EQ(build_run_set({ending_as(on_driver(1), failed())}).recommendations[0].chosen, std::nullopt);
}

TEST(Recommendation, ARepeatMakesUpForAnIncompleteRunButNotForAFailure) {
  const auto repeat = on_driver(1).a_day_later();
  EXPECT_THAT(objections_of(build_run_set({cut_short(on_driver(1)), repeat})), ElementsAre(Objection::none));
  EXPECT_THAT(objections_of(build_run_set({ending_as(on_driver(1), failed()), repeat})),
              ElementsAre(Objection::run_failed));
}

TEST(Recommendation, AFaultThatWasHeldBackAlsoHoldsBackTheVersionsThatKeepIt) {
  const auto run_set =
      build_run_set({on_driver(1), with_known_wrong_numbers(on_driver(2)), with_known_wrong_numbers(on_driver(3))});
  EXPECT_THAT(objections_of(run_set), ElementsAre(Objection::none, Objection::held_back, Objection::held_back));
  const auto& evidence = run_set.upgrades.at(run_set.recommendations[0].stacks[2].upgrade.value_or(9));
  EXPECT_EQ(std::pair(evidence.before, evidence.after), std::pair(0UL, 2UL));
  EXPECT_EQ(decision_on(evidence.comparison), Decision::hold_back);
}

TEST(Recommendation, SkipsABadVersionOnceALaterOneMendsIt) {
  const auto run_set = build_run_set({on_driver(1), ending_as(on_driver(2), failed()), on_driver(3)});
  EXPECT_EQ(run_set.recommendations[0].chosen, 2U);
  EXPECT_EQ(run_set.upgrades.at(run_set.recommendations[0].main_stack().upgrade.value_or(9)).before, 0U);
}

TEST(Recommendation, StaysConditionalUntilTheRegressionIsGone) {
  std::vector runs{on_driver(1), on_driver(2).slow("c/1", 1.2), on_driver(3).slow("c/1", 1.2)};
  const auto slow = build_run_set(runs).recommendations[0];
  EXPECT_EQ(slow.chosen, 2U);
  EXPECT_TRUE(slow.conditional);
  EXPECT_EQ(slow.fallback, 0U);
  runs.push_back(on_driver(4));
  const auto mended = build_run_set(runs).recommendations[0];
  EXPECT_EQ(mended.chosen, 3U);
  EXPECT_FALSE(mended.conditional);
}

TEST(Recommendation, AStackThatWasOnlyCheckedDoesNotReplaceOneThatWasTimed) {
  using enum Objection;
  const auto run_set = build_run_set({on_driver(1), on_driver(2).slow("c/1", 1.2), checks_on_driver(3)});
  EXPECT_THAT(objections_of(run_set), ElementsAre(none, none, lacks_times));
  EXPECT_TRUE(run_set.recommendations[0].conditional);
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), checks_on_driver(2), on_driver(3)})),
              ElementsAre(none, lacks_times, none));
  EXPECT_THAT(objections_of(build_run_set({checks_on_driver(1), checks_on_driver(2)})), ElementsAre(none, none));
}

TEST(Recommendation, TheGapsOfAStackThatWasPassedOverHoldNothingBack) {
  const auto small = with_versions(sized_run({"c/2"}), "2", "9");
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), small, on_driver(3).slow("c/2", 1.2)})),
              ElementsAre(Objection::none, Objection::lacks_cases, Objection::none));
}

TEST(Recommendation, AStackBeforeTheChosenOneCitesTheReasonAgainstIt) {
  const auto run_set = build_run_set({on_driver(1), on_driver(2), on_driver(3).add_noise("c/1"), on_driver(4)});
  EXPECT_EQ(run_set.recommendations[0].chosen, 3U);
  const auto& cited = run_set.upgrades.at(run_set.recommendations[0].stacks[2].upgrade.value_or(99));
  EXPECT_EQ(std::pair(cited.after, decision_on(cited.comparison)), std::pair(2UL, Decision::undecided));
}

TEST(Recommendation, WaitsWhileTheUpgradeHasNoVerdict) {
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), on_driver(2).add_noise("c/1")})),
              ElementsAre(Objection::none, Objection::undecided));
}

TEST(Recommendation, ASmallRunDoesNotReplaceAStackThatPassedMoreCases) {
  const auto small = with_versions(sized_run({"c/2"}), "2", "9");
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), small})),
              ElementsAre(Objection::none, Objection::lacks_cases));
  EXPECT_THAT(objections_of(build_run_set({ending_as(on_driver(1), failed()), small})),
              ElementsAre(Objection::run_failed, Objection::lacks_cases));
}

TEST(Recommendation, AVariableThatChangesResultsMakesAnotherStack) {
  auto plain = on_driver(1).with_new_measures();
  auto tuned = with_known_wrong_numbers(plain).a_day_later();
  tuned.header.machine.host.environment["NVIDIA_TF32_OVERRIDE"] = "1";
  EXPECT_THAT(objections_of(build_run_set({plain, tuned})), ElementsAre(Objection::none, Objection::held_back));
}

TEST(Recommendation, NeedsAWholeRunWithGpuCases) {
  EXPECT_THAT(objections_of(build_run_set({sized_run({"host/1"})})), ElementsAre(Objection::no_gpu_case));
  auto shard = on_driver(1);
  shard.header.settings.shard = Shard{1, 2};
  EXPECT_THAT(objections_of(build_run_set({shard})), ElementsAre(Objection::only_shards));
}

TEST(Recommendation, WaitsForAFleetsGpusThatBeganToStandOut) {
  const auto with = [](const auto& change) {
    auto runs = five_gpus(1);
    std::ranges::copy(five_gpus(2), std::back_inserter(runs));
    change(runs);
    return objections_of(build_run_set(runs));
  };
  using enum Objection;
  EXPECT_THAT(with([](auto& runs) { runs[6].check("c/1").status = failed(); }), ElementsAre(none, gpus_stand_out));
  EXPECT_THAT(with([](auto& runs) { runs[6].slow("c/1", 2); }), ElementsAre(none, gpus_stand_out));
  EXPECT_THAT(with([](auto& runs) {
                runs[1].slow("c/1", 2);
                runs[6].slow("c/1", 2);
              }),
              ElementsAre(none, none));
}

}  // namespace
}  // namespace gpuqual::test
