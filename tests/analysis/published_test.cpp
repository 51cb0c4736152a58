#include <gmock/gmock.h>

#include <algorithm>

#include "analysis/compare/comparison.hpp"
#include "report/comparison_text.hpp"
#include "report/finding_text.hpp"
#include "results/record.hpp"

// These tests pin the verdicts on real runs, which a change to the statistics must preserve.
namespace gpuqual {
namespace {

RunResult published(const std::string& directory) {
  return result_of(read_run(std::filesystem::path(GPUQUAL_PROJECT) / "reports" / directory, Keep::figures));
}

TEST(Published, UnchangedRunsPassAndTheInjectedSlowdownIsCaught) {
  std::vector<RunResult> runs;
  for (const char* number : {"1", "2", "3", "4", "5"})
    runs.push_back(published(std::string("error-rates/same-") + number));
  const auto injected = published("error-rates/planted");
  for (const auto& before : runs) {
    for (const auto& after : runs) {
      if (&before == &after) continue;
      const auto comparison = compare(before, after, {Thresholds()});
      EXPECT_EQ(comparison.verdict.exit_status(), 0) << verdict_text(comparison).line();
    }
    auto times = compare(before, injected, {Thresholds()}).times;
    std::erase_if(times, [](const TimeChange& one) {
      return one.measure != Measure::execution || one.subject->family != "fft" || one.before_ms <= 0.1;
    });
    ASSERT_GT(times.size(), 30U);
    EXPECT_GE(100 * std::ranges::count(times, Trend::slower, &TimeChange::trend), 95 * std::ssize(times));
  }
}

// Unlike the runs above, these also hold the time of each call, resident memory and determinism.
TEST(Published, UnchangedRunsPassInEveryMeasure) {
  std::vector<RunResult> runs;
  for (const char* number : {"1", "2", "3"}) runs.push_back(published(std::string("every-measure/same-") + number));
  for (const auto& before : runs) {
    for (const auto& after : runs) {
      if (&before == &after) continue;
      const auto comparison = compare(before, after, {Thresholds()});
      EXPECT_EQ(comparison.verdict.exit_status(), 0) << verdict_text(comparison).line();
      EXPECT_THAT(comparison.not_compared, testing::IsEmpty());
    }
  }
}

TEST(Published, UpgradeOfCufftShowsItsKnownChanges) {
  const std::string directory = "upgrades/h100-cufft-11.0.0.21-to-12.0.0.61/";
  const auto before = published(directory + "a");
  const auto after = published(directory + "b");
  const auto comparison = compare(before, after, {Thresholds()});
  std::vector<std::pair<FindingKind, std::string>> found;
  found.reserve(comparison.findings.size());
  for (const auto& one : comparison.findings) found.emplace_back(one.kind, one.id);
  EXPECT_THAT(found, testing::Contains(testing::Pair(FindingKind::faster, "fft/c2c/f32/513x513x513")));
  EXPECT_THAT(found, testing::Contains(testing::Pair(FindingKind::less_memory, "fft/r2c/f64/64x64/batch=3096")));
}

TEST(Published, UpgradeOfCufftFailsOnANewThread) {
  const std::string directory = "upgrades/h100-contract-cufft-11.0.0.21-to-12.0.0.61/";
  const auto before = published(directory + "a");
  const auto after = published(directory + "b");
  const auto comparison = compare(before, after, {Thresholds()});
  EXPECT_EQ(comparison.verdict.exit_status(), 1);
  const auto found = std::ranges::find(comparison.findings, "contract/new_thread/c2c/f32/32", &Finding::id);
  ASSERT_NE(found, comparison.findings.end());
  EXPECT_THAT(detail_of(*found), testing::HasSubstr("CUFFT_EXEC_FAILED"));
}

}  // namespace
}  // namespace gpuqual
