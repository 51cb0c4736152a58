#include <gmock/gmock.h>

#include <map>
#include <random>

#include "tests/analysis/recommendations.hpp"

// Tests the recommendation when a version has several runs.
namespace gpuqual::test {
namespace {

using testing::ElementsAre;

/// A run of three other cases than those of `on_driver`. Being larger, it is the main run of its stack.
RunBuilder other_cases_on_driver(int version) {
  return with_versions(sized_run({"c/3", "c/4", "c/5"}), std::to_string(version), "9");
}

RunSet with_other_cases_in_own_runs(std::vector<RunBuilder> runs) {
  for (const int version : {1, 2, 3}) runs.push_back(other_cases_on_driver(version));
  return build_run_set(runs);
}

TEST(JoinedRuns, AKeptFaultHoldsAVersionBackIfTheCasesAreSplitOverRuns) {
  const auto run_set = with_other_cases_in_own_runs(
      {on_driver(1), with_known_wrong_numbers(on_driver(2)), with_known_wrong_numbers(on_driver(3))});
  EXPECT_THAT(objections_of(run_set), ElementsAre(Objection::none, Objection::held_back, Objection::held_back));
}

TEST(JoinedRuns, AKeptRegressionIsAConditionIfTheCasesAreSplitOverRuns) {
  const auto kept =
      with_other_cases_in_own_runs({on_driver(1), on_driver(2).slow("c/1", 1.2), on_driver(3).slow("c/1", 1.2)});
  EXPECT_EQ(kept.recommendations[0].chosen, 2U);
  EXPECT_TRUE(kept.recommendations[0].conditional);
  const auto mended = with_other_cases_in_own_runs({on_driver(1), on_driver(2).slow("c/1", 1.2), on_driver(3)});
  EXPECT_EQ(mended.recommendations[0].chosen, 2U);
  EXPECT_FALSE(mended.recommendations[0].conditional);
}

TEST(JoinedRuns, ARepeatOfOneCaseDoesNotLeaveTheNextUpgradeUndecided) {
  const auto repeat = with_versions(sized_run({"c/1"}), "1", "9").a_day_later();
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), repeat, on_driver(2)})),
              ElementsAre(Objection::none, Objection::none));
  EXPECT_TRUE(build_run_set({on_driver(1), repeat, on_driver(2).slow("c/2", 1.2)}).recommendations[0].conditional);
  EXPECT_THAT(objections_of(build_run_set({repeat, on_driver(2)})), ElementsAre(Objection::none, Objection::undecided));
}

TEST(JoinedRuns, TimesComeFromAnotherRunIfTheLatestOnlyChecked) {
  const auto checks = checks_on_driver(1);
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), checks, on_driver(2)})),
              ElementsAre(Objection::none, Objection::none));
  EXPECT_THAT(objections_of(build_run_set({checks, on_driver(2)})), ElementsAre(Objection::none, Objection::undecided));
  const auto kept = build_run_set({on_driver(1), checks, on_driver(2).slow("c/1", 1.2), on_driver(3).slow("c/1", 1.2)});
  EXPECT_EQ(kept.recommendations[0].chosen, 2U);
  EXPECT_TRUE(kept.recommendations[0].conditional);
}

const Comparison& deciding_comparison(const RunSet& run_set) {
  return run_set.upgrades.at(run_set.recommendations.at(0).stacks.back().upgrade.value_or(99)).comparison;
}

std::vector<std::string> regressions_of(const RunSet& run_set) {
  std::vector<std::string> ids;
  for (const auto& one : deciding_comparison(run_set).findings) {
    if (is_regression(one.kind)) ids.push_back(one.id);
  }
  return ids;
}

TEST(JoinedRuns, CitesOneComparisonWithTheRegressionsOfAllRuns) {
  EXPECT_THAT(regressions_of(build_run_set({on_driver(1), other_cases_on_driver(1), on_driver(2).slow("c/1", 1.2),
                                            other_cases_on_driver(2).slow("c/3", 1.2).slow("c/4", 1.2)})),
              testing::UnorderedElementsAre("c/1", "c/3", "c/4"));
}

TEST(JoinedRuns, DoesNotDependOnHowTheCasesAreSplitOverRuns) {
  std::mt19937_64 random(1);
  const auto ids = numbered(6);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<RunBuilder> whole;
    std::vector<RunBuilder> split;
    for (const auto* driver : {"1", "2", "3"}) {
      const auto& slow = ids[random() % ids.size()];
      const auto wrong = random() % 3 == 0 ? ids[random() % ids.size()] : "";
      const auto run_of = [&](const std::vector<std::string>& cases) {
        auto run = with_versions(sized_run(cases), driver, "9");
        if (std::ranges::count(cases, slow) > 0) run.slow(slow, 1.2);
        if (std::ranges::count(cases, wrong) > 0) run.check(wrong).status = {.outcome = Outcome::known};
        return run;
      };
      whole.push_back(run_of(ids));
      std::map<std::uint64_t, std::vector<std::string>> parts;
      for (const auto& id : ids) parts[random() % 3].push_back(id);
      parts[3] = {ids[random() % ids.size()]};
      for (const auto& [number, part] : parts) split.push_back(run_of(part));
    }
    const auto expected = build_run_set(whole);
    const auto actual = build_run_set(split);
    EXPECT_EQ(objections_of(actual), objections_of(expected)) << trial;
    EXPECT_EQ(actual.recommendations[0].conditional, expected.recommendations[0].conditional) << trial;
    EXPECT_THAT(regressions_of(actual), testing::UnorderedElementsAreArray(regressions_of(expected))) << trial;
  }
}

TEST(JoinedRuns, AGoodRepeatDoesNotHideARegression) {
  const auto slow = on_driver(2).slow("c/1", 1.2);
  EXPECT_THAT(regressions_of(build_run_set({on_driver(1), slow, on_driver(2).a_day_later()})), ElementsAre("c/1"));
  EXPECT_THAT(regressions_of(build_run_set({on_driver(1), slow, RunBuilder(slow).a_day_later()})), ElementsAre("c/1"));
}

/// Returns the options of a report in which the file "accepted" accepts a slowdown of up to 10% in any case.
ReportOptions with_accept_file() {
  return {.entries_by_file = {{"accepted", read_acceptances("accepted", "* slower 10% reviewed")}}};
}

RunBuilder accepting(RunBuilder draft) {
  draft.header.settings.accept_files = {"accepted"};
  return draft;
}

bool is_conditional(const std::vector<RunBuilder>& runs) {
  return build_run_set(runs, with_accept_file()).recommendations.at(0).conditional;
}

TEST(JoinedRuns, AMilderRepeatDoesNotBringARegressionWithinItsAcceptedBound) {
  const auto mild = accepting(on_driver(2).a_day_later().slow("c/1", 1.07));
  EXPECT_FALSE(is_conditional({on_driver(1), mild}));
  EXPECT_TRUE(is_conditional({on_driver(1), accepting(on_driver(2).slow("c/1", 2)), mild}));
}

TEST(JoinedRuns, ARunsAcceptFileAndThresholdsApplyOnlyToItsOwnCases) {
  const auto with_later = [](const RunBuilder& small, const RunBuilder& large) {
    return is_conditional({on_driver(1), other_cases_on_driver(1), small, large});
  };
  const auto loose = [](RunBuilder draft) {
    draft.header.settings.thresholds = {"20%"};
    return draft;
  };
  const auto slow = on_driver(2).slow("c/1", 1.07);
  EXPECT_TRUE(with_later(slow, accepting(other_cases_on_driver(2))));
  EXPECT_TRUE(with_later(slow, loose(other_cases_on_driver(2))));
  EXPECT_FALSE(with_later(accepting(slow), other_cases_on_driver(2)));
  EXPECT_FALSE(with_later(loose(slow), other_cases_on_driver(2)));
}

TEST(JoinedRuns, ASuiteThatOnlyChecksDoesNotExcuseMissingTimes) {
  auto untimed = with_versions(RunBuilder(numbered(2), 0), "1", "9").a_day_later();
  for (auto& one : untimed.header.cases) one.timed = false;
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), untimed, checks_on_driver(2)})),
              ElementsAre(Objection::none, Objection::lacks_times));
}

TEST(JoinedRuns, AJoinedComparisonKeepsTheJobOfASmallRun) {
  auto job = on_driver(2);
  job.header.cases[0].calls = 1000;
  const auto run_set = build_run_set({on_driver(1), other_cases_on_driver(1), job, other_cases_on_driver(2)});
  EXPECT_TRUE(deciding_comparison(run_set).job.has_value());
}

TEST(JoinedRuns, ARunIsJudgedByTheBaselineOfItsOwnNode) {
  const auto on_two_nodes = [](double slow_node_after, double fast_node_after) {
    std::vector runs{on_driver(1).slow("c/1", 1.2), on_driver(1).a_day_later(),
                     on_driver(2).slow("c/1", slow_node_after),
                     on_driver(2).a_day_later().slow("c/1", fast_node_after)};
    for (std::size_t run = 0; run < runs.size(); ++run) runs[run].header.machine.gpu.uuid = std::to_string(run % 2);
    return is_conditional(runs);
  };
  EXPECT_FALSE(on_two_nodes(1.2, 1));
  EXPECT_TRUE(on_two_nodes(1.2, 1.2));
}

TEST(JoinedRuns, AKnownErrorInOneRunDoesNotHideWrongNumbersInAnother) {
  auto error = result_of(ending_as(on_driver(2), {.outcome = Outcome::known, .cause = Cause::call}).run());
  error.cases.front().issue = std::make_shared<const KnownIssue>();
  const auto before = result_of(on_driver(1).run());
  EXPECT_EQ(run_set_of({before, error}, Privacy::hide).recommendations[0].chosen, 1U);
  const auto wrong = result_of(with_known_wrong_numbers(on_driver(2).a_day_later()).run());
  EXPECT_THAT(objections_of(run_set_of({before, error, wrong}, Privacy::hide)),
              ElementsAre(Objection::none, Objection::held_back));
}

TEST(JoinedRuns, TheBaselineThatSuppliesTheFindingsMustHaveMeasuredMemory) {
  auto other_node = on_driver(1).a_day_later();
  other_node.header.machine.gpu.uuid = "another";
  auto unmeasured = on_driver(1);
  unmeasured.check("c/1").memory = {};
  EXPECT_THAT(objections_of(build_run_set({unmeasured, other_node, on_driver(2)})),
              ElementsAre(Objection::none, Objection::undecided));
}

TEST(JoinedRuns, ARepeatOfOneCaseIsNotAJobOfItsOwn) {
  const auto job = [](int version) {
    auto run = on_driver(version);
    for (auto& one : run.header.cases) one.calls = 1000;
    return run;
  };
  const auto run_set = build_run_set({job(1), job(2), with_versions(sized_run({"c/1"}), "2", "9").a_day_later()});
  const auto& comparison = deciding_comparison(run_set);
  EXPECT_THAT(comparison.job.value_or(JobChange()).parts, testing::SizeIs(2));
  EXPECT_TRUE(comparison.other_jobs.empty());
}

TEST(JoinedRuns, ACleanRepeatSettlesAnUnclearTime) {
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), on_driver(2).add_noise("c/1"), on_driver(2).a_day_later()})),
              ElementsAre(Objection::none, Objection::none));
}

TEST(JoinedRuns, ARunThatOnlyCheckedDoesNotMakeUpForAnIncompleteTimedOne) {
  using enum Objection;
  const auto slow = on_driver(2).slow("c/1", 1.5);
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), cut_short(slow), checks_on_driver(2)})),
              ElementsAre(none, no_verdict));
  EXPECT_THAT(objections_of(build_run_set({cut_short(on_driver(1)), checks_on_driver(1), on_driver(2)})),
              ElementsAre(no_verdict, undecided));
}

TEST(JoinedRuns, AnIncompleteRepeatDoesNotSpoilABaseline) {
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), cut_short(on_driver(1).a_day_later()), on_driver(2)})),
              ElementsAre(Objection::no_verdict, Objection::none));
}

TEST(JoinedRuns, ARunOfItsOwnDoesNotExcuseCasesThatTheBaselineLacks) {
  EXPECT_THAT(objections_of(build_run_set({on_driver(1), on_driver(2), other_cases_on_driver(2)})),
              ElementsAre(Objection::none, Objection::undecided));
}

TEST(JoinedRuns, OneTimedCaseDoesNotMakeABaselineOfARunThatOnlyChecked) {
  const auto timed = with_versions(sized_run({"c/1"}), "1", "9");
  EXPECT_THAT(objections_of(build_run_set({checks_on_driver(1), timed, on_driver(2)})),
              ElementsAre(Objection::none, Objection::undecided));
}

}  // namespace
}  // namespace gpuqual::test
