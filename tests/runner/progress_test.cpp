#include "runner/progress.hpp"

#include <gmock/gmock.h>

#include <string>

namespace gpuqual {
namespace {

/// Returns the progress of a phase of ten cases that began at time 0, once a quarter of its effort of 100 is done.
Progress quarter_through(Phase::Kind kind, Effort later) {
  Progress progress;
  progress.begin_phase({.name = "phase", .kind = kind, .cases = 10, .effort = 100, .later = later}, 0);
  progress.begin_case("fft/c2c/f32/4096/batch=1024/inplace");
  progress.end_case(25);
  return progress;
}

TEST(Progress, TimeLeftFollowsTheEffortThatRemainsOnceThereIsAnEstimate) {
  Progress progress;
  progress.begin_phase({.name = "checking", .cases = 10, .effort = 100}, 0);
  progress.begin_case("id");
  EXPECT_EQ(progress.log_line(60), "checking: 1/10, 60 s, id");
  progress.end_case(25);
  EXPECT_EQ(progress.log_line(2), "checking: 1/10, 2 s, id");
  EXPECT_EQ(progress.log_line(60), "checking: 1/10, 60 s, about 3 min left, id");
  EXPECT_EQ(progress.log_line(3600), "checking: 1/10, 60 min, about 3.0 h left, id");
}

TEST(Progress, TimeLeftInARoundCoversAllPlannedRounds) {
  EXPECT_EQ(quarter_through(Phase::Kind::planned_round, {.timing = 400}).time_left(60), "about 19 min left");
}

TEST(Progress, TimeLeftSaysSoIfItCoversOnlyAPartOfTheRun) {
  EXPECT_EQ(quarter_through(Phase::Kind::checking, {.timing = 400}).time_left(60), "about 3 min left before timing");
  EXPECT_EQ(quarter_through(Phase::Kind::checking, {.checking = 1}).time_left(60), "about 3 min left in this phase");
  EXPECT_EQ(quarter_through(Phase::Kind::extra_round, {}).time_left(60), "about 3 min left in this phase");
}

TEST(Progress, ARoundGoesByThePreviousOneUntilHalfOfItIsDone) {
  auto progress = quarter_through(Phase::Kind::planned_round, {.timing = 200});
  progress.end_case(75);
  progress.begin_phase({.kind = Phase::Kind::planned_round, .effort = 100, .later = {.timing = 100}}, 50);
  EXPECT_EQ(progress.time_left(50), "about 100 s left");
  progress.end_case(40);
  EXPECT_EQ(progress.time_left(58), "about 80 s left");
  progress.end_case(10);
  EXPECT_EQ(progress.time_left(60), "about 30 s left");
}

TEST(Progress, TheRateOfCheckingIsNotUsedForTiming) {
  auto progress = quarter_through(Phase::Kind::checking, {.timing = 100});
  progress.begin_phase({.kind = Phase::Kind::planned_round, .effort = 100}, 60);
  EXPECT_EQ(progress.time_left(61), "");
}

TEST(Progress, ThePercentageIsOfTheWholeRunAndNeitherFallsNorReaches100) {
  auto progress = quarter_through(Phase::Kind::checking, {.checking = 50, .timing = 100});
  EXPECT_EQ(progress.percent(), 10);
  progress.begin_phase({.effort = 1000}, 1);
  progress.end_case(1);
  EXPECT_EQ(progress.percent(), 10);
  progress.end_case(999);
  EXPECT_EQ(progress.percent(), 99);
}

TEST(Progress, TheBarFitsEveryWidthAndDropsTheLeastUsefulPartsFirst) {
  const auto progress = quarter_through(Phase::Kind::checking, {});
  const auto line = [&](std::size_t columns) { return progress.bar_line(60, {.columns = columns}); };
  for (std::size_t columns = 0; columns < 150; ++columns) EXPECT_LE(line(columns).size(), columns);
  EXPECT_EQ(line(120), "[####.............] 25%  about 3 min left  phase: 1/10  fft/c2c/f32/4096/batch=1024/inplace");
  EXPECT_EQ(line(70), "[##........] 25%  about 3 min left  phase: 1/10  fft/c2c/f32/4096/b...");
  EXPECT_EQ(line(40), "25%  about 3 min left  phase: 1/10");
  EXPECT_EQ(line(25), "25%  about 3 min left");
}

}  // namespace
}  // namespace gpuqual
