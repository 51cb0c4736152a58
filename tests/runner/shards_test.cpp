#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "runner/schedule.hpp"
#include "runner/sharding.hpp"
#include "tests/runner/expect.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;

/// Returns cases whose efforts span three orders of magnitude.
std::vector<SelectedCase> uneven_cases() {
  std::vector<SelectedCase> cases(500);
  for (std::uint64_t index = 0; index < cases.size(); ++index) {
    const auto elements = std::uint64_t{1024} << (index * 7 % 11);
    cases[index].description = {
        .id = fmt::format("c/{}", index), .elements = elements, .flops = 100.0 * static_cast<double>(elements)};
  }
  return cases;
}

std::set<std::string> ids_of_shard(std::vector<SelectedCase> cases, Shard shard) {
  keep_shard(cases, shard, false);
  std::set<std::string> ids;
  for (const auto& one : cases) ids.insert(one.description.id);
  return ids;
}

TEST(Shards, HoldEachCaseOnceAndAboutAsMuchWork) {
  for (const int count : {1, 3, 7, 16}) {
    std::multiset<std::string> all;
    std::set<double> efforts;
    for (int index = 1; index <= count; ++index) {
      auto cases = uneven_cases();
      keep_shard(cases, Shard{index, count}, false);
      EXPECT_NEAR(static_cast<double>(cases.size()), 500.0 / count, 1);
      double effort = 0;
      for (const auto& one : cases) {
        all.insert(one.description.id);
        effort += effort_of(one.description);
      }
      efforts.insert(effort);
    }
    EXPECT_EQ(all.size(), 500);
    EXPECT_EQ(std::set(all.begin(), all.end()).size(), 500);
    EXPECT_LT(*efforts.rbegin(), 1.1 * *efforts.begin()) << count;
  }
}

TEST(Shards, DoNotDependOnTheOrderOfTheSelection) {
  auto reversed = uneven_cases();
  std::ranges::reverse(reversed);
  EXPECT_EQ(ids_of_shard(reversed, {2, 3}), ids_of_shard(uneven_cases(), {2, 3}));
}

TEST(DryRun, FindsMistakesAndRunsNothing) {
  const Sandbox box;
  const auto ended = box.shell(Sandbox::run_command("--dry-run 'fft/c2c/f32/{2..6}' --shard 1/5"));
  EXPECT_EQ(ended.last_line(), "Nothing was run. This command selects 1 case.");
  EXPECT_THAT(ended.err, HasSubstr("--plugin tests nothing"));
  EXPECT_THAT(box.shell(Sandbox::run_command("--dry-run @right")).err, testing::IsEmpty());
  EXPECT_FALSE(box.has("out"));
  for (const auto* mistake : {"--suite smokey", "--threshold much", "--against nothing", "@right --shard 1/2"}) {
    EXPECT_EQ(box.shell(Sandbox::run_command(std::string("--dry-run ") + mistake)).status, 2) << mistake;
  }
}

TEST(DryRun, ReadsTheBaseline) {
  const Sandbox box;
  ASSERT_TRUE(exits(box.run("--check-only @right @right/n=2"), 0));
  const auto tried = [&](const std::string& flags) { return box.shell("gpuqual run --dry-run --against " + flags); };
  EXPECT_TRUE(exits(tried("out --plugin \"$PLUGIN\""), 0, "selects 2 cases"));
  EXPECT_TRUE(exits(tried("out"), 2, "Give its --plugin again"));
  EXPECT_TRUE(exits(tried("out --plugin \"$PLUGIN\" --shard 1/3"), 2, "would be empty"));
  EXPECT_TRUE(exits(tried("out --device all --shard 1/2"), 2, "does not go with --shard"));
  EXPECT_TRUE(exits(tried("tmp"), 2, "no directory in it has one"));
}

class Merge : public testing::Test {
 protected:
  void shard(const std::string& which, const std::string& directory,
             const std::string& cases = "right/n={1..6}") const {
    const auto ended = box.shell(
        fmt::format("gpuqual run --plugin \"$PLUGIN\" --check-only 'test.misbehave/{}' --shard {} -o parts/{}", cases,
                    which, directory));
    ASSERT_LE(ended.status, 1) << ended.text();
  }

  void expect_refusal(int status, const std::string& words) const {
    const auto ended = box.shell("gpuqual merge parts -o out");
    EXPECT_EQ(ended.status, status);
    EXPECT_THAT(ended.err, HasSubstr(words));
    EXPECT_FALSE(box.has("out"));
  }

  Sandbox box;
};

TEST_F(Merge, GivesTheCasesInTheOrderOfTheWholeRun) {
  for (const auto* index : {"1", "2"}) shard(fmt::format("{}/2", index), index, "{right,wrong,crash,large}");
  EXPECT_EQ(box.shell("gpuqual merge parts/2 parts/1 -o out").status, 1);
  EXPECT_EQ(box.outcomes(), "passed failed error skipped");
}

TEST_F(Merge, NamesTheShardsThatAreMissing) {
  shard("2/5", "b");
  expect_refusal(3, "Shards 1, 3-5 of 5 are missing");
}

TEST_F(Merge, AFailureCountsThoughAShardIsMissing) {
  shard("1/2", "a", "wrong/n={1,2}");
  expect_refusal(1, "Shard 2 of 2 is missing");
}

TEST_F(Merge, NamesAShardThatIsRepeated) {
  for (const auto* directory : {"a", "b"}) shard("1/2", directory);
  shard("2/2", "c");
  expect_refusal(2, "Shard 1/2 is repeated: parts/a, parts/b");
}

TEST_F(Merge, NamesTheShardWithAnotherDriver) {
  box.pretend({.gpu = {.state = GpuState::ready, .name = "Model T", .driver = "2"}});
  shard("1/3", "a");
  box.pretend({.gpu = {.state = GpuState::ready, .name = "Model T", .driver = "1"}});
  shard("2/3", "b");
  shard("3/3", "c");
  expect_refusal(2, "Shard 1/3, in parts/a, differs from most shards in its GPU or software");
}

TEST_F(Merge, NamesAShardOfOtherCases) {
  shard("1/2", "a");
  shard("2/2", "b", "right/n={2..7}");
  expect_refusal(2, "a different selection");
}

TEST_F(Merge, ShardsShareTheCasesOfABaselineAndTheWholeIsComparedWithIt) {
  ASSERT_EQ(box.shell(Sandbox::run_command("--check-only @right @right/n=2 @fickle")).status, 0);
  std::filesystem::rename(box.path() / "out", box.path() / "base");
  const auto against_base = [&](const std::string& name) {
    return box.shell(
        fmt::format("for n in 1 2; do gpuqual run --plugin \"$PLUGIN\" --check-only --against base "
                    "--shard $n/2 -o {0}/$n; done; gpuqual merge {0} -o {0}/whole",
                    name));
  };
  EXPECT_THAT(against_base("good").last_line(), HasSubstr("PASS: no regression; 3 of 3 cases compared"));
  box.write("broken", "");
  const auto ended = against_base("bad");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.last_line(), HasSubstr("FAIL: 1 regression"));
}

TEST_F(Merge, NamesAShardThatLacksTheBaseline) {
  ASSERT_EQ(box.shell(Sandbox::run_command("--check-only @right @right/n=2")).status, 0);
  std::filesystem::rename(box.path() / "out", box.path() / "base");
  shard("1/2 --against base", "a", "right{,/n=2}");
  shard("2/2", "b", "right{,/n=2}");
  expect_refusal(2, "--against");
}

TEST_F(Merge, ShardsWhoseGpusHaveBaselinesOfTheirOwnNeedOneForTheWhole) {
  for (const std::string gpu : {"1", "2"}) {
    box.pretend({.gpu = {.state = GpuState::ready, .name = "Model T", .uuid = gpu, .driver = "1"}});
    const auto* command = "gpuqual run --plugin \"$PLUGIN\" --check-only 'test.misbehave/right/n={1..6}' -o base/";
    ASSERT_TRUE(exits(box.shell(command + gpu), 0));
    shard(gpu + "/2 --against base", gpu);
  }
  expect_refusal(2, "different baselines");
  std::filesystem::rename(box.path() / "base", box.path() / "moved");
  expect_refusal(2, "The shards' baseline cannot be used");
  EXPECT_TRUE(exits(box.shell("gpuqual merge parts --against moved/1 -o out"), 0, "6 of 6 cases compared"));
}

TEST_F(Merge, AShardTakesNoBaselineWhenItIsResumed) {
  ASSERT_TRUE(exits(box.run("--check-only @right"), 0));
  shard("1/2", "a");
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume parts/a --against out"), 2, "not started with that --against"));
}

TEST_F(Merge, SaysHowToCompleteAShardThatWasCutShort) {
  for (const auto* index : {"1", "2"}) shard(fmt::format("{}/2", index), index);
  ASSERT_EQ(box.shell("sed -i '3,$d' parts/2/results.jsonl").status, 0);
  expect_refusal(3, "gpuqual run --resume parts/2");
  EXPECT_EQ(box.shell("gpuqual run --resume parts/2 && gpuqual merge parts -o out").status, 0);
  EXPECT_EQ(box.outcomes(), "passed passed passed passed passed passed");
}

}  // namespace
}  // namespace gpuqual::test
