#include "results/record.hpp"
#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

/// Real timings are too noisy for a test, so these thresholds let none of them count.
constexpr std::string_view any_speed = " --threshold '*:1000000000x' --threshold planning:1000000000x";

class Comparing : public testing::Test {
 protected:
  /// Runs a subcommand with the plugin. "@" is short for "test.misbehave/".
  [[nodiscard]] Ended gpuqual(const std::string& arguments) const {
    const auto* plugin = arguments.starts_with("compare") ? "" : " --plugin \"$PLUGIN\"";
    return box.shell("gpuqual " + replace_all(arguments, "@", "test.misbehave/") + plugin);
  }

  [[nodiscard]] std::size_t rounds_of(const std::string& directory, const std::string& id) const {
    return read_run(box / directory).find("test.misbehave/" + id)->rounds.size();
  }

  void pretend_gpu(const std::string& name, const std::string& uuid = "1") {
    box.pretend({.gpu = {.state = GpuState::ready, .name = name, .uuid = uuid}});
  }

  Sandbox box;
};

TEST_F(Comparing, RunAgainstTakesTheBaselinesCasesAndEndsWithTheVerdict) {
  ASSERT_TRUE(exits(gpuqual("run -o base --check-only @right @fickle"), 0, "Fit to be a baseline"));
  EXPECT_THAT(gpuqual("run -o same --against base").last_line(), StartsWith("PASS: no regression; 2 of 2"));
  box.write("broken", "");
  const auto ended = gpuqual("run -o out --against base");
  EXPECT_TRUE(exits(ended, 1, "Wrong numbers  test.misbehave/fickle (passed before): "));
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL: 1 regression (1 wrong)"));
  EXPECT_THAT(box.read("out/comparison.md"), StartsWith("**FAIL"));
  EXPECT_EQ(gpuqual("compare base out/results.jsonl --format json").out, box.read("out/comparison.json"));

  const auto repeat = ended.out.substr(ended.out.find("repeat: ") + 8);
  EXPECT_TRUE(exits(box.shell(repeat.substr(0, repeat.find('\n'))), 1, "1 case that you did not select"));
  box.write("ok.txt",
            "\xef\xbb\xbf"
            "test.misbehave/fickle wrong any On purpose\r\n");
  EXPECT_TRUE(exits(gpuqual("compare base out --accept ok.txt"), 0, "Accepted       1 wrong: On purpose"));
}

TEST_F(Comparing, ChangedBehaviourIsReportedInEveryFormAndFailsNothing) {
  ASSERT_TRUE(exits(gpuqual("run -o base --check-only @right"), 0));
  box.write("grumpy", "");
  const auto ended = gpuqual("run -o out --against base --format json");
  EXPECT_TRUE(exits(ended, 0,
                    R"("behaviour":[)"
                    "\n"
                    R"({"kind":"behaviour","id":"test.misbehave/right")"));
  EXPECT_EQ(ended.out, box.read("out/comparison.json"));
  const auto compared = gpuqual("compare base out --verbose");
  EXPECT_TRUE(exits(compared, 0, "test.misbehave/right: mood: calm -> grumpy"));
  EXPECT_TRUE(exits(gpuqual("compare base out"), 0, "behaviour changed in test.misbehave/right: mood: calm -> grumpy"));
  EXPECT_THAT(box.read("out/comparison.md"), HasSubstr("Undocumented behaviour changed"));
  EXPECT_THAT(box.read("out/comparison.xml"), testing::AllOf(HasSubstr("grumpy"), HasSubstr(R"(skipped="0")")));
  EXPECT_TRUE(exits(gpuqual("run @right --format json"), 2, "--format needs --against"));
}

TEST_F(Comparing, ALabelNamesItsRunInTheVerdictAndInAComparison) {
  EXPECT_TRUE(exits(gpuqual("run -o base --check-only @right --label 'old <image>'"), 0, "PASS  old <image>: "));
  EXPECT_TRUE(exits(gpuqual("run -o out --against base --label new"), 0, "PASS  old <image> -> new: "));
  EXPECT_THAT(box.read("out/comparison.html"), HasSubstr("old &lt;image&gt;"));
  EXPECT_TRUE(exits(gpuqual("run @right --label 'two\nlines'"), 2, "give one line of text"));
  EXPECT_TRUE(exits(gpuqual("run --resume base --label other"), 2, "--label"));
}

TEST_F(Comparing, CaseThatThisBuildDoesNotKnowHasVanished) {
  ASSERT_TRUE(exits(gpuqual("run -o base --check-only @right fft/c2c/f32/4/impl=fftw"), 0));
  const auto compared = box.shell("gpuqual run -o out --against base");
  EXPECT_TRUE(exits(compared, 1, "test.misbehave/right: not in the later run"));
  EXPECT_THAT(compared.out, HasSubstr("test.misbehave/right --check-only")) << "a repeat must be able to pass";
}

TEST_F(Comparing, ResumedRunStillEndsWithTheComparison) {
  ASSERT_TRUE(exits(gpuqual("run -o base --check-only @right @right/n=2"), 0));
  EXPECT_TRUE(exits(gpuqual("run -o timed --against base @right"), 3, "the earlier run did not time 1 case"));
  ASSERT_TRUE(exits(gpuqual("run -o out --against base @right --check-only"), 0));
  ASSERT_TRUE(exits(box.shell("sed -i '2,$d' out/results.jsonl"), 0));
  EXPECT_TRUE(exits(gpuqual("compare base out"), 1, "the later run is incomplete"));
  EXPECT_THAT(gpuqual("run --resume out").last_line(), StartsWith("PASS: no regression; 1 of 1"));
}

TEST_F(Comparing, RoundsAreAddedOnlyWhileACaseIsUnsettledAndUpToTheCap) {
  // One round is never conclusive. With a huge threshold, two are.
  ASSERT_TRUE(exits(gpuqual("run -o one @right --rounds 1"), 0, "Not fit to be a baseline"));
  EXPECT_EQ(rounds_of("one", "right"), 1U);
  ASSERT_TRUE(exits(gpuqual("run -o two @right --rounds 1 --max-rounds 50" + std::string(any_speed)), 0));
  EXPECT_THAT(rounds_of("two", "right"), testing::AllOf(testing::Ge(2U), testing::Lt(50U)));
  EXPECT_TRUE(
      exits(gpuqual("run -o out --against one --rounds 2 --max-rounds 4"), 3, "Time each run in at least two rounds."));
  EXPECT_EQ(rounds_of("out", "right"), 4U);
}

TEST_F(Comparing, DirectoryOfBaselinesGivesTheOneForThisGpu) {
  const auto record = [&](const std::string& directory) {
    return gpuqual("run --check-only @right -o all/" + directory);
  };
  for (const auto* name : {"T4", "H100"}) {
    pretend_gpu(name);
    ASSERT_TRUE(exits(record(name), 0));
  }
  pretend_gpu("H100", "2");
  EXPECT_TRUE(exits(gpuqual("run --against all"), 0, "all/H100\n"));
  ASSERT_TRUE(exits(record("own"), 0));
  EXPECT_TRUE(exits(gpuqual("run --against all"), 0, "all/own\n"));
  pretend_gpu("H100", "3");
  EXPECT_TRUE(exits(gpuqual("run --against all"), 2, "several baselines for this GPU: H100 (H100), own (H100)"));
  pretend_gpu("A100");
  EXPECT_TRUE(exits(gpuqual("run --against all"), 2, "no baseline for this machine (A100)"));
  EXPECT_TRUE(exits(gpuqual("run --against all/T4"), 0, "different GPUs, not an upgrade"));
  box.pretend({.gpu = {.state = GpuState::broken, .problem = "the driver is too old"}});
  EXPECT_TRUE(exits(gpuqual("run --against all"), 1, "the driver is too old"));
}

TEST_F(Comparing, AbAlternatesTwoBuildsAndFindsTheOneThatIsWrong) {
  // A second build, whose workers run in a directory in which the fickle case is broken.
  box.write("other/broken", "");
  ASSERT_TRUE(
      exits(box.shell("cp probe other && sed '2i cd other' bin/gpuqual-check "
                      ">other/gpuqual-check && chmod +x other/gpuqual-check && ln -sf \"$BUILT/gpuqual-bench\" other"),
            0));
  const auto ended = gpuqual("ab bin other @right @fickle -o out --rounds 3 --max-rounds 3");
  EXPECT_TRUE(exits(ended, 1, " ab "));
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL: "));
  EXPECT_THAT(ended.out, HasSubstr("Wrong numbers  test.misbehave/fickle"));
  std::string turns;
  for (const auto& line : split(ended.err, '\n')) {
    if (line.find(": timing, round") == 1 && line.find('/') == std::string::npos) turns += line.front();
  }
  EXPECT_EQ(turns, "ABBAAB");
  EXPECT_TRUE(exits(gpuqual("compare out/a out/b"), 1, "1 wrong"));
  EXPECT_TRUE(exits(gpuqual("ab bin other @right -o out"), 2, "already holds a run. Name another"));
}

TEST_F(Comparing, BadInputNamesItsCause) {
  ASSERT_TRUE(exits(gpuqual("run -o base --check-only @right"), 0));
  ASSERT_TRUE(exits(gpuqual("run -o again --check-only @right"), 0));
  ASSERT_TRUE(exits(gpuqual("run -o unrelated --check-only @print"), 0));
  box.write("newer/results.jsonl", "{\"format\":2}\n");
  box.write("empty/README", "");
  for (const auto& [arguments, status, words] : std::vector<std::tuple<std::string, int, std::string>>{
           {"compare base unrelated", 3, "no case in common"},
           {"compare base newer", 2, "format 2"},
           {"compare base/results.csv base", 2, "not the record of a run"},
           {"compare base base", 2, "both are the same run"},
           {"compare base again >/dev/full", 3, "cannot print"},
           {"compare base nosuch", 2, "nosuch"},
           {"compare base", 2, "AFTER"},
           {"compare base base --format pdf", 2, "--format pdf"},
           {"compare base base --threshold 5", 2, "--threshold 5"},
           {"compare base base --accept base/results.csv", 2, "results.csv:1: "},
           {"run --against empty", 2, "no results.jsonl"},
           {"run --against base --resume -o base", 2, "this run itself"},
           {"run @right --accept empty/README", 2, "--accept needs --against"},
           {"run @right --max-rounds 2", 2, "every case gets 5 rounds"},
           {"ab bin base", 2, "neither a toolkit"},
           {"ab bin nosuch", 2, "nosuch"}}) {
    EXPECT_TRUE(exits(gpuqual(arguments), status, words)) << arguments;
  }
  EXPECT_FALSE(box.has("runs"));
}

}  // namespace
}  // namespace gpuqual::test
