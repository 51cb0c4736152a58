#include "analysis/run_set/cliffs.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "analysis/ranges.hpp"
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
    return fmt::format("{} {} {} {:.1f}", name_of(one.cost), one.poor->id, one.good == nullptr ? "-" : one.good->id,
                       one.highest.factor);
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

TEST(Cliffs, OfASolverAreStepsAndNotItsCubicGrowth) {
  const std::vector<std::uint64_t> sizes{32, 33, 448, 512, 513};
  std::vector<std::string> ids(sizes.size());
  std::ranges::transform(sizes, ids.begin(),
                         [](auto n) { return fmt::format("dense/syevj/f32/{}/batch=64/uplo=upper", n); });
  RunBuilder draft(ids);
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const auto n = sizes[index];
    draft.header.cases[index].description.elements = 64 * n * n;
    draft.slow(ids[index], static_cast<double>(n * n * n));
    draft.check(ids[index]).memory.peak_bytes = 32 * mib + 512 * n * n;
  }
  EXPECT_THAT(cliffs_in(draft), IsEmpty());
  draft.slow(ids[1], 10).check(ids[4]).memory.peak_bytes = 400 * mib;
  EXPECT_THAT(cliffs_in(draft), ElementsAre(fmt::format("time {} {} 10.3", ids[1], ids[0]),
                                            fmt::format("memory {} {} 2.5", ids[4], ids[3])));
}

/// The workspace is either one of the case's own buffers, or allocated by the library.
RunBuilder run_with_work_area(const std::string& id, std::uint64_t data_bytes, std::uint64_t work_bytes,
                              bool as_buffer) {
  RunBuilder draft({id}, 0);
  draft.header.cases[0].description.min_device_bytes = data_bytes;
  draft.check(id).memory = {.method = MemoryMethod::traced,
                            .data_bytes = data_bytes + (as_buffer ? work_bytes : 0),
                            .peak_bytes = data_bytes + work_bytes};
  return draft;
}

TEST(Cliffs, AnOutsizedWorkAreaNeedsNoNeighbourWhoeverAllocatesIt) {
  const std::string id = "dense/xsyevbatched/f32/3/batch=16384";
  for (const bool as_buffer : {false, true}) {
    EXPECT_THAT(cliffs_in(run_with_work_area(id, mib / 2, 4200 * mib, as_buffer)),
                ElementsAre("memory " + id + " - 8401.0"));
    EXPECT_THAT(cliffs_in(run_with_work_area(id, 36, 96 * mib, as_buffer)), IsEmpty()) << "a handle holds that much";
    EXPECT_THAT(cliffs_in(run_with_work_area(id, 500 * mib, 4200 * mib, as_buffer)), IsEmpty());
  }
  EXPECT_THAT(cliffs_in(run_with_work_area("matmul/f16/8x8x8/workspace=1073741824", 384, 1024 * mib, true)), IsEmpty());
}

TEST(Cliffs, ALargeHandleIsNotAnOutsizedWorkArea) {
  const std::string id = "dense/xgeqrf/f32/512";
  const auto with_handle = [&](const std::string& library, std::uint64_t work_bytes) {
    auto draft = run_with_work_area(id, mib, 1024 * mib + work_bytes, false);
    draft.header.cases[0].description.libraries = {library};
    auto& memory = draft.check(id).memory;
    memory.held_bytes = memory.peak_bytes;
    memory.reported_bytes = work_bytes;
    return draft;
  };
  EXPECT_THAT(cliffs_in(with_handle("cusolver", 3 * mib)), IsEmpty());
  EXPECT_THAT(cliffs_in(with_handle("cusolver", 768 * mib)), ElementsAre("memory " + id + " - 769.0"));
  EXPECT_THAT(cliffs_in(with_handle("cufft", 3 * mib)), ElementsAre("memory " + id + " - 1028.0"));
}

TEST(Cliffs, MemoryThatOneCaseHoldsBeyondItsHandlesIsAnOutsizedWorkArea) {
  const std::vector<std::pair<std::string, std::uint64_t>> rows{{"dense/potri/f32/512", 96},
                                                                {"dense/xgeqrf/f32/512", 96},
                                                                {"dense/xgeev/f32/512", 96},
                                                                {"dense/xsyevd/f32/512/threads=8", 8 * 96},
                                                                {"dense/xgesvdp/f32/512", 96 + 4096}};
  RunBuilder draft(map_to_vector(rows, [](const auto& row) { return row.first; }), 0);
  for (auto& one : draft.header.cases) one.description.libraries = {"cublas", "cusolver"};
  for (const auto& [id, held_mib] : rows) {
    const auto bytes = (1 + held_mib) * mib;
    draft.check(id).memory = {
        .method = MemoryMethod::traced, .data_bytes = mib, .held_bytes = bytes, .peak_bytes = bytes};
  }
  EXPECT_THAT(cliffs_in(draft), ElementsAre("memory dense/xgesvdp/f32/512 - 4097.0"));
}

TEST(Cliffs, OnlySolversHaveAnOutsizedWorkAreaInThePublishedRuns) {
  std::vector<RunResult> runs;
  for (const auto& path : runs_in(GPUQUAL_PROJECT "/fixtures/runs"))
    runs.push_back(result_of(read_run(path, Keep::figures)));
  const auto cliffs = cliffs_in(run_set_of(std::move(runs), Privacy::hide));
  EXPECT_THAT(cliffs, testing::Not(IsEmpty()));
  EXPECT_THAT(cliffs,
              testing::Each(testing::AnyOf(testing::Not(testing::HasSubstr(" - ")), testing::HasSubstr(" dense/"))));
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
  runs.push_back(result_of(read_run(GPUQUAL_PROJECT "/fixtures/runs/h100-cuda-13.0", Keep::figures)));
  const auto cliffs = cliffs_in(run_set_of(std::move(runs), Privacy::hide));
  for (const std::string cost : {"time", "memory"})
    EXPECT_THAT(cliffs, Contains(testing::StartsWith(cost + " fft/c2c/f32/511x511x511 fft/c2c/f32/512x512x512")));
}

}  // namespace
}  // namespace gpuqual::test
