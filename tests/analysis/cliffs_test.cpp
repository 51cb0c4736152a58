#include "analysis/run_set/cliffs.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/record.hpp"
#include "tests/analysis/run_sets.hpp"

namespace gpuqual::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

/// Describes each cliff in the form "time c/511 c/512 3.0".
std::vector<std::string> cliffs_in(const RunSet& run_set) {
  const auto cliffs = cliffs_of(run_set);
  std::vector<std::string> lines(cliffs.size());
  std::ranges::transform(cliffs, lines.begin(), [](const Cliff& one) {
    return fmt::format("{} {} {} {:.1f}", name_of(one.cost), one.poor->id, one.good->id, one.highest.factor);
  });
  return lines;
}

std::vector<std::string> cliffs_in(const RunBuilder& draft) { return cliffs_in(build_run_set({draft})); }

TEST(Cliffs, AreListedHighestFirstEachWithItsGoodSize) {
  auto draft = sized_run({"c/511x511", "c/512x512", "c/513x513"});
  draft.slow("c/511x511", 2).slow("c/513x513", 4);
  EXPECT_THAT(cliffs_in(draft), ElementsAre("time c/513x513 c/512x512 4.0", "time c/511x511 c/512x512 2.0"));
}

TEST(Cliffs, GoodSizeIsTheNearestThatIsAboutAsCheapAsAny) {
  auto draft = sized_run({"c/1000", "c/1001", "c/1008", "c/1024"});
  draft.slow("c/1000", 9).slow("c/1001", 1.3).slow("c/1008", 1.1);
  EXPECT_THAT(cliffs_in(draft), ElementsAre("time c/1000 c/1008 8.2"));
}

TEST(Cliffs, BatchIsASizeToo) {
  EXPECT_THAT(cliffs_in(sized_run({"c/64/batch=1024", "c/64/batch=1025"}).slow("c/64/batch=1025", 2)),
              ElementsAre("time c/64/batch=1025 c/64/batch=1024 2.0"));
}

TEST(Cliffs, NeedNeighboursThatDifferInOneSizeAlone) {
  for (const auto* other : {"c/f64/512", "c/f32/512/inplace", "c/f32/512/impl=fftw", "c/f32/600", "c/f32/16x32"})
    EXPECT_THAT(cliffs_in(sized_run({"c/f32/511", other}).slow("c/f32/511", 5)), IsEmpty()) << other;
  EXPECT_THAT(cliffs_in(sized_run({"c/64x1024", "c/1024x64"}).slow("c/64x1024", 5)), IsEmpty());
}

TEST(Cliffs, IgnoreASmallStepAndNoise) {
  const auto pair = sized_run({"c/511", "c/512"});
  EXPECT_THAT(cliffs_in(RunBuilder(pair).slow("c/511", 1.35)), IsEmpty());
  const auto scatter = [](TimingResult& round) { round.samples_ms = {round.round == 1 ? 1.0 : 2.0}; };
  EXPECT_THAT(cliffs_in(RunBuilder(pair).each_round("c/511", scatter)), IsEmpty());
  const auto disturb = [](TimingResult& round) { round.disturbed = true; };
  EXPECT_THAT(cliffs_in(RunBuilder(pair).slow("c/511", 5).each_round("c/511", disturb)), IsEmpty());
}

TEST(Cliffs, LaunchOverheadOfASmallCaseIsNotACliff) {
  EXPECT_THAT(cliffs_in(sized_run({"c/7x7x7", "c/8x8x8"})), IsEmpty());
}

TEST(Cliffs, SizeThatFailedIsNeverRecommended) {
  auto draft = sized_run({"c/511", "c/512"}).slow("c/511", 5);
  draft.check("c/512").status = failed();
  EXPECT_THAT(cliffs_in(draft), IsEmpty());
}

TEST(Cliffs, MemoryCliffNeedsATracedPeakThatIsLargeEnough) {
  auto draft = sized_run({"c/511", "c/512"});
  auto& memory = draft.check("c/511").memory;
  memory.peak_bytes = 330 * mib;
  EXPECT_THAT(cliffs_in(draft), ElementsAre("memory c/511 c/512 3.0"));
  memory.method = MemoryMethod::sampled;
  EXPECT_THAT(cliffs_in(draft), IsEmpty());
  memory = {.method = MemoryMethod::traced, .data_bytes = 0, .peak_bytes = 3 * mib};
  draft.check("c/512").memory = {.method = MemoryMethod::traced, .data_bytes = 0, .peak_bytes = mib};
  EXPECT_THAT(cliffs_in(draft), IsEmpty());
}

TEST(Cliffs, SameCliffInSeveralRunsIsListedOnceWithEachHeight) {
  const auto pair = sized_run({"c/511", "c/512"});
  const auto run_set = build_run_set({with_versions(pair, "1", "9").slow("c/511", 2), with_versions(pair, "2", "9"),
                                      with_versions(pair, "3", "9").slow("c/511", 3)});
  const auto cliffs = cliffs_of(run_set);
  ASSERT_EQ(cliffs.size(), 1U);
  EXPECT_EQ(cliffs.front().highest.run, 2U);
  EXPECT_THAT(cliffs.front().heights,
              ElementsAre(testing::Field(&Cliff::Height::run, 0), testing::Field(&Cliff::Height::run, 2)));
}

TEST(Cliffs, OfThePublishedRunIncludeTheCubeOf511) {
  std::vector<RunResult> runs;
  runs.push_back(result_of(read_run(GPUQUAL_PROJECT "/reports/runs/h100-cuda-13.0", Keep::figures)));
  const auto cliffs = cliffs_in(run_set_of(std::move(runs), Privacy::hide));
  for (const std::string cost : {"time", "memory"})
    EXPECT_THAT(cliffs, Contains(testing::StartsWith(cost + " fft/c2c/f32/511x511x511 fft/c2c/f32/512x512x512")));
}

}  // namespace
}  // namespace gpuqual::test
