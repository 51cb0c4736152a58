#include <fmt/format.h>
#include <fmt/ranges.h>

#include "results/known_issue_file.hpp"
#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// A copy of the plugin stands in for cuBLAS: the workers identify a loaded library by its file name.
class VendorSandbox : public Sandbox {
 public:
  VendorSandbox() {
    EXPECT_TRUE(exits(shell(R"(cp "$PLUGIN" libcublas.so.12.3.4.5)"), 0));
    list("12.0 to 12.3.4", "distance");
  }

  void list(const std::string& versions, const std::string& checks) {
    write("mine.txt", fmt::format("[issue]\n"
                                  "cases: test.misbehave/{{right,wrong,throw,crash}}/vendor{{,/timed}}\n"
                                  "library: cublas\nversions: {}\nchecks: {}\n"
                                  "description: Off by one.\nsource: acme/solver 7\n",
                                  versions, checks));
  }

  [[nodiscard]] Ended with_list(const std::string& command) const {
    return shell(replace_all(command, "@", "test.misbehave/") +
                 " --plugin libcublas.so.12.3.4.5 --known-issues mine.txt");
  }
};

TEST(Known, AListedFailurePassesTheRunUntimedAndIsInEveryReport) {
  const VendorSandbox box;
  const auto ended = box.with_list("gpuqual run -o out --rounds 1 @wrong/vendor @right");
  EXPECT_TRUE(exits(ended, 0, "0 failed, 1 passed, 1 known failure (1 timed)"));
  EXPECT_THAT(ended.last_line(), HasSubstr("with the known issues of " + (box / "mine.txt").string()));
  EXPECT_EQ(box.outcomes(), "known passed");
  EXPECT_TRUE(box.record().cases().front().rounds.empty());
  const auto listed = AllOf(HasSubstr("cublas 12.3.4.5: Off by one."), HasSubstr("source: acme/solver 7"));
  EXPECT_THAT(ended.out, HasSubstr("test.misbehave/wrong/vendor. Known cuBLAS bug: Off by one."));
  for (const std::string name : {"summary.md", "report.html", "junit.xml", "results.csv"}) {
    EXPECT_THAT(box.read("out/" + name), listed) << name;
  }
}

TEST(Known, EveryProgramExcusesTheListedFailureAndNothingElse) {
  const std::vector<std::tuple<std::string, std::string, std::string, int, std::string>> rows{
      {"12.3", "distance", "@wrong/vendor", 0, "source: acme/solver 7"},
      {"12.3", "distance", "@right/vendor", 0, "though listed as a known issue of cublas 12.3.4.5"},
      {"12.3", "distance", "@wrong/vendor @wrong/n=2/vendor", 1, "distance is 1"},
      {"12.3", "distance", "@throw/vendor", 1, "thrown on purpose"},
      {"12.3", "l2", "@wrong/vendor", 1, "only l2 may fail"},
      {"11 to 12.2", "distance", "@wrong/vendor", 0, "cublas 12.3.4.5: Off by one."},
      {"11 to 12.2\nfree: 12.3 and later", "distance", "@wrong/vendor", 1, "cublas 12.3.4.5 is recorded as free"},
      {"twelve", "distance", "@right", 2, "mine.txt:4: "}};
  VendorSandbox box;
  for (const auto& [versions, checks, cases, status, words] : rows) {
    box.list(versions, checks);
    for (const std::string program : {"gpuqual run --rounds 1 --verbose", "gpuqual-check", "gpuqual-bench"}) {
      EXPECT_TRUE(exits(box.with_list(fmt::format("{} {}", program, cases)), status, words)) << program << cases;
    }
  }
}

TEST(Known, ACrashStaysAnErrorAndItsRepeatNamesTheList) {
  const VendorSandbox box;
  EXPECT_TRUE(exits(box.with_list("gpuqual run -o out @crash/vendor"), 1, " --known-issues "));
  EXPECT_EQ(box.outcomes(), "error");
}

TEST(Known, AFailureThatShowsOnlyInTimingIsKnownAndNotFixed) {
  const VendorSandbox box;
  const auto ended = box.with_list("gpuqual run -o out --rounds 3 @wrong/timed/vendor");
  EXPECT_TRUE(exits(ended, 0, "1 known failure (0 timed)"));
  EXPECT_THAT(ended.out, Not(HasSubstr("Fixed")));
  EXPECT_EQ(box.record().cases().front().rounds.size(), 1U);
}

TEST(Known, AResumedRunKeepsItsEntriesAndItsLibrary) {
  VendorSandbox box;
  ASSERT_TRUE(exits(box.with_list("gpuqual run -o out --check-only @wrong/vendor @wrong/timed/vendor"), 0));
  const auto lines = split(box.read("out/results.jsonl"), '\n');
  box.list("1", "l2");
  box.write("out/results.jsonl", lines[0] + '\n');
  EXPECT_TRUE(exits(box.with_list("gpuqual run --resume out"), 0, "1 known"));
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out --known-issues probe"), 2, "--known-issues"));

  box.write("out/results.jsonl", fmt::format("{}\n{}\n{}\n", lines[0], lines[1], lines[2]));
  ASSERT_TRUE(
      exits(box.shell("mv libcublas.so.12.3.4.5 libcublas.so.12.2; ln -s libcublas.so.12.2 libcublas.so.12.3.4.5"), 0));
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out"), 3, "it was 12.3.4.5 and is now 12.2"));
  EXPECT_EQ(box.outcomes(), "known -");
}

TEST(Known, TheBuiltInEntriesListCanonicalIds) {
  const Sandbox box;
  for (const auto& issue : read_known_issues(built_in_issues(), {}, {})) {
    const auto listed = box.shell(fmt::format("gpuqual list {}", fmt::join(issue.ids, " ")));
    EXPECT_EQ(listed.out, fmt::format("{}\n", fmt::join(issue.ids, "\n")));
  }
}

TEST(Known, TheBuiltInEntriesAreWellFormed) {
  EXPECT_TRUE(exits(Sandbox().shell("gpuqual-check fft/c2c/f32/4/impl=fftw"), 0));
}

}  // namespace
}  // namespace gpuqual::test
