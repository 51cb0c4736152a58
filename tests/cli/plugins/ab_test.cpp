#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "results/record.hpp"
#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

/// old/sum.so has the cases up to n=30. new/sum.so and wrong/sum.so go up to n=50, and the latter is wrong from n=3 on.
class AbOfPlugins : public testing::Test {
 protected:
  AbOfPlugins() {
    for (const std::string build : {"old", "new", "wrong"}) {
      std::filesystem::create_directory(box / build);
      std::filesystem::copy_file(fmt::format("{}/libtest-sum-{}.so", GPUQUAL_TEST_PLUGINS, build),
                                 box / build / "sum.so");
    }
    box.write("kit/lib64/libcufft.so.11", "");
  }

  /// In `arguments`, "@" is short for "test.sum/n=".
  [[nodiscard]] Ended ab(const std::string& arguments) const {
    return box.shell("rm -rf out; gpuqual ab -o out " + replace_all(arguments, "@", "test.sum/n="));
  }

  /// Runs the first repeat command that `ended` printed, from another directory.
  [[nodiscard]] Ended repeat(const Ended& ended) const {
    const auto command = ended.out.substr(ended.out.find("repeat: ") + 8);
    return box.shell("cp probe tmp && cd tmp && " + command.substr(0, command.find('\n')) + " --check-only");
  }

  Sandbox box;
};

TEST_F(AbOfPlugins, AWrongBuildFailsAndTheRepeatCommandFindsItAgain) {
  box.write("sum.txt", "test.sum/n={2,3}\n");
  const auto ended = ab("old/sum.so wrong/sum.so --suite sum.txt --check-only");
  EXPECT_TRUE(exits(ended, 1, "Wrong numbers  test.sum/n=3 (passed before)"));
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL: 1 regression (1 wrong)"));
  EXPECT_THAT(ended.out, ContainsRegex("Changed +plugin sum.so [0-9a-f]{16} -> [0-9a-f]{16}"));
  EXPECT_TRUE(exits(repeat(ended), 1, "1 newly fails (it gives wrong numbers)"));
  EXPECT_TRUE(exits(box.shell("gpuqual compare out/a out/b"), 1, "plugin sum.so "));
  EXPECT_TRUE(
      exits(ab("wrong/sum.so old/sum.so --suite sum.txt --check-only"), 0, "1 that gave wrong numbers now passes"));
}

TEST_F(AbOfPlugins, CorrectBuildsAlternateAndPass) {
  // Real timings are too noisy for a test, so the thresholds let none of them count.
  const auto ended =
      ab("old/sum.so new/sum.so @2 --rounds 3 --threshold '*:1000000000x' --threshold planning:1000000000x");
  EXPECT_TRUE(exits(ended, 0, "PASS: no regression; 1 of 1 cases compared, 1 timed"));
  std::string order;
  for (const auto& line : split(ended.err, '\n')) {
    if (line.find(": timing, round") == 1 && line.find('/') == std::string::npos) order += line.front();
  }
  EXPECT_EQ(order, "ABBAAB");
}

TEST_F(AbOfPlugins, ACopyPassesAndIsReportedAsUnchanged) {
  ASSERT_TRUE(exits(box.shell("cp -r old copy"), 0));
  EXPECT_TRUE(exits(ab("old/sum.so copy/sum.so @2 --check-only"), 0, "no version changed"));
}

TEST_F(AbOfPlugins, APluginCallsItsOwnFunctionAndNotTheWorkersOfTheSameName) {
  const auto plugin = shell_quote(GPUQUAL_TEST_PLUGINS "/test-own-function.so");
  EXPECT_TRUE(exits(box.shell("gpuqual run --check-only test.own/impl=cpu --plugin " + plugin), 1, "max_abs"));
}

TEST_F(AbOfPlugins, ThereIsNoVerdictIfNoCaseOfThePluginRan) {
  ASSERT_TRUE(exits(
      box.shell("echo a.so b.so | xargs -n1 cp " + shell_quote(GPUQUAL_TEST_PLUGINS "/test-own-function.so")), 0));
  EXPECT_TRUE(exits(ab("a.so b.so test.huge/impl=cpu fft/c2c/f32/8/impl=fftw --check-only --allow-skips"), 3,
                    "no case of test.huge ran on both sides"));
}

TEST_F(AbOfPlugins, ASideThatWouldLoadTheOtherSidesLibraryIsRefused) {
  const auto copy =
      fmt::format("cp {0}/libtest-wrapper.so {0}/stand-ins/libnvrtc.so.8 ", shell_quote(GPUQUAL_TEST_PLUGINS));
  ASSERT_TRUE(exits(box.shell(copy + "old && " + copy + "new"), 0));
  const std::string command =
      " gpuqual ab old/libtest-wrapper.so new/libtest-wrapper.so test.own/impl=cpu --check-only";
  EXPECT_TRUE(exits(box.shell("LD_LIBRARY_PATH=$PWD/new" + command), 2, "new/libnvrtc.so.8 in place of its own"));
  EXPECT_TRUE(exits(box.shell(command), 1, "still failing"));
}

TEST_F(AbOfPlugins, FilesWithDifferentNamesAreBothNamed) {
  ASSERT_TRUE(exits(box.shell("cp old/sum.so bin/gpuqual-v1.so; cp new/sum.so v2.so"), 0));
  EXPECT_THAT(ab("bin/gpuqual-v1.so v2.so @2 --check-only").out,
              ContainsRegex("^PASS.*plugin gpuqual-v1.so [0-9a-f]{16} -> v2.so [0-9a-f]{16}"));
}

TEST_F(AbOfPlugins, BothSidesLoadASharedPluginEvenOfTheSameName) {
  ASSERT_TRUE(exits(box.shell("cp \"$PLUGIN\" sum.so"), 0));
  const auto ended = ab("old/sum.so new/sum.so @2 test.misbehave/wrong --plugin sum.so --check-only");
  EXPECT_TRUE(exits(ended, 1, "no new failure in 2 cases"));
  EXPECT_THAT(ended.out, ContainsRegex("plugin sum.so [0-9a-f]+ -> [0-9a-f]+\n  Unchanged .*plugin sum.so"));
  EXPECT_TRUE(exits(repeat(ended), 1, "test.misbehave/wrong"));
}

TEST_F(AbOfPlugins, BothSidesUseASharedToolkitWhichNoCaseHasToUse) {
  EXPECT_TRUE(exits(ab("old/sum.so new/sum.so @2 --toolkit kit --check-only"), 0));
  for (const auto* side : {"out/a", "out/b"}) EXPECT_EQ(read_run(box / side).settings().toolkit, box / "kit");
  EXPECT_TRUE(
      exits(ab("old/sum.so wrong/sum.so @3 --toolkit kit --check-only"), 1, "--toolkit " + (box / "kit").string()));
}

TEST_F(AbOfPlugins, ACaseThatOnlyTheOldBuildHasFailsUnlessItIsAccepted) {
  const std::string arguments = "new/sum.so old/sum.so '@{1..31}' --check-only";
  const auto ended = ab(arguments);
  EXPECT_TRUE(exits(ended, 1, "test.sum/n=31: not in the later run"));
  EXPECT_TRUE(exits(repeat(ended), 3, "no case in common"));
  box.write("ok.txt", "test.sum/n=31 vanished any No longer needed\n");
  EXPECT_TRUE(exits(ab(arguments + " --accept ok.txt"), 0, "1 finding accepted"));
}

TEST_F(AbOfPlugins, ACaseThatOnlyTheNewBuildHasIsCheckedAndLeavesNoVerdict) {
  const auto ended = ab("old/sum.so new/sum.so '@{1..31}' --check-only");
  EXPECT_THAT(ended.last_line(), StartsWith("NO VERDICT"));
  EXPECT_THAT(ended.err, HasSubstr("unknown to side A, such as test.sum/n=31"));
  EXPECT_TRUE(exits(box.shell("gpuqual compare out/a out/b"), 3));
  const auto wrong = ab("old/sum.so wrong/sum.so @2 @31 --check-only");
  EXPECT_TRUE(exits(wrong, 1, "1 wrong"));
  EXPECT_TRUE(exits(repeat(wrong), 1, "1 wrong"));
}

TEST_F(AbOfPlugins, AMistakeIsNamedAndNothingRuns) {
  box.write("notes.txt", "not a library\n");
  ASSERT_TRUE(exits(box.shell("ln -s old/sum.so link.so; head -c 100 new/sum.so >cut.so"), 0));
  for (const auto& [arguments, words] : std::vector<std::pair<std::string, std::string>>{
           {"old/sum.so new/sum.so", "no case of the plugin is selected"},
           {"old/sum.so new/sum.so fft/c2c/f32/4/impl=fftw", "no case of the plugin is selected"},
           {"old/sum.so new/sum.so test.misbehave/right --plugin \"$PLUGIN\"", "no case of the plugin is selected"},
           {"old/sum.so new/sum.so @2 @51", "no case of that size"},
           {"old/sum.so link.so @2", "both sides are the same file"},
           {"old/sum.so new/sum.so @2 --plugin new/sum.so", "cannot also be a --plugin"},
           {"old/sum.so kit @2", "only one side is a plugin"},
           {"bin new/sum.so @2", "only one side is a plugin"},
           {"kit bin --toolkit kit", "--toolkit cannot apply to both sides"},
           {"old/sum.so notes.txt @2", "notes.txt: this is neither a toolkit"},
           {"cut.so new/sum.so @2", "cannot load the plugin"},
           {"old/sum.so " GPUQUAL_STAND_IN_NVML "/libnvidia-ml.so.1 @2", "is not a plugin"},
           {"kit/lib64/libcufft.so.11 kit", "Name its directory, " + (box / "kit/lib64").string()}}) {
    EXPECT_TRUE(exits(ab(arguments), 2, words)) << arguments;
    EXPECT_FALSE(box.has("out")) << arguments;
  }
}

}  // namespace
}  // namespace gpuqual::test
