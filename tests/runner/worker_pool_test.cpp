#include <csignal>
#include <sstream>

#include "tests/runner/expect.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class WorkerPool : public testing::Test {
 protected:
  [[nodiscard]] Ended run(const std::string& cases) const { return box.run("--check-only --jobs 3 " + cases); }
  [[nodiscard]] CheckResult check_of(const std::string& id) const {
    return *box.record().find("test.misbehave/" + id)->check;
  }

  Sandbox box;
};

TEST_F(WorkerPool, WorkersCheckAtTheSameTimeAndEachKeepsToItsShareOfTheCpus) {
  ASSERT_TRUE(exits(run("'@meet/n={1..3}' '@right/n={1..200}' --timeout 30"), 0, "PASS: 0 failed, 203 passed ("));
  const auto share = std::to_string(std::max(1, usable_cpus() / 3));
  EXPECT_THAT(split(trim(box.read("met")), '\n'), testing::ElementsAre(share, share, share));
  EXPECT_EQ(check_of("meet").parallel, true);
}

TEST_F(WorkerPool, ALongCaseGetsTheCpusOfHalfTheWorkers) {
  ASSERT_TRUE(exits(box.run("--check-only --jobs 4 @meet/long '@meet/n={2,3}' '@right/n={1..9}' --timeout 30"), 0));
  const auto share = [](int cpu_slots) { return std::to_string(std::max(1, usable_cpus() * cpu_slots / 4)); };
  EXPECT_THAT(split(trim(box.read("met")), '\n'), testing::UnorderedElementsAre(share(2), share(1), share(1)));
}

TEST_F(WorkerPool, ResultsAreThoseOfOneWorker) {
  const std::string cases = "'fft/{c2c,r2c,c2r}/f32/{1..12}/impl=fftw' --kernel-cache cache";
  ASSERT_TRUE(exits(box.shell("gpuqual run -o one --check-only --jobs 1 " + cases), 0));
  ASSERT_TRUE(exits(run(cases), 0, "checking in 3 workers: 36 cases"));
  EXPECT_TRUE(
      exits(box.shell("gpuqual compare one out --verbose"), 0, "Bit-identical outputs, for information: 36 of 36"));
}

TEST_F(WorkerPool, TimedCasesAreCheckedAlone) {
  box.write("suite", "test.misbehave/wrong/parallel\n[checked]\ntest.misbehave/right/n={1..4}\n");
  EXPECT_TRUE(exits(box.run("--suite suite --jobs 3 --rounds 1"), 0, "checking in 3 workers: 4 cases"));
}

TEST_F(WorkerPool, ACaseThatRanOutOfMemoryIsTriedAgainAlone) {
  ASSERT_TRUE(exits(run("@starve/parallel @right"), 0, "checking the rest alone: 1 case"));
  EXPECT_THAT(box.read("out/summary.md"), HasSubstr("after running out of memory next to other workers"));
  EXPECT_THAT(check_of("starve/parallel").observations["beside_other_workers"], HasSubstr("bad_alloc"));
  EXPECT_EQ(check_of("starve/parallel").parallel, std::nullopt);
}

TEST_F(WorkerPool, RunningOutOfMemoryAloneTooIsAnError) {
  EXPECT_TRUE(exits(run("@starve @right"), 1));
  EXPECT_EQ(box.outcomes(), "error passed");
}

TEST_F(WorkerPool, AFaultThatGoesAwayAloneStillFailsAndIsMarkedIntermittent) {
  const auto ended = run("'@{wrong,crash,throw,wrong_then_starve,killed,gorge}/parallel' @wrong @right");
  ASSERT_TRUE(exits(ended, 1, "intermittent: passed alone, but in parallel with other workers distance is 1"));
  EXPECT_EQ(box.outcomes(), "failed error error error error error failed passed");
  for (const std::string how : {"wrong", "crash", "throw", "wrong_then_starve", "killed", "gorge"}) {
    EXPECT_EQ(check_of(how + "/parallel").intermittent, true) << how;
  }
  EXPECT_EQ(check_of("wrong").intermittent, false);
  EXPECT_THAT(check_of("wrong").status.reason, Not(HasSubstr("intermittent")));
  // Scripts may read only a case's last line, so a recheck must not record a pass.
  EXPECT_TRUE(exits(box.shell(R"(grep '"outcome":"passed"' out/results.jsonl | grep -c .)"), 0, "1\n"));
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out"), 1));
  EXPECT_THAT(check_of("wrong/parallel").status.reason, Not(testing::ContainsRegex("intermittent.*intermittent")));
}

TEST_F(WorkerPool, AHealthCheckThatFailsOnlyInParallelLeavesOneWorkerAndRechecksAreRecorded) {
  box.write("cramped", "");
  box.write("broken", "");
  const auto ended = box.run("--check-only --jobs 2 '@fickle/n={1..6}'");
  EXPECT_TRUE(exits(ended, 1, "the health check passes only alone"));
  EXPECT_TRUE(box.record().incidents().empty());
  EXPECT_THAT(box.outcomes(), testing::EndsWith("failed failed failed failed"));
  EXPECT_THAT(ended.out, testing::ContainsRegex("SIGABRT.*; and alone, distance is 1"));
}

TEST_F(WorkerPool, AHangCostsOneCaseWhileTheOthersGoOn) {
  ASSERT_TRUE(exits(box.run("--check-only --jobs 2 @hang/parallel '@right/n={1..3}' --timeout 3"), 1, "intermittent"));
  EXPECT_EQ(box.outcomes(), "error passed passed passed");
}

TEST_F(WorkerPool, WhatStopsOneWorkerStopsAllAndBlamesNoOtherCase) {
  const auto ended = box.run("--check-only --jobs 2 @hang @wedge @right");
  EXPECT_TRUE(exits(ended, 1, "is unusable: after test.misbehave/"));
  EXPECT_THAT(box.outcomes(), testing::EndsWith(" -"));
  EXPECT_NE(box.record().cases().front().check.value_or(CheckResult{}).status.cause, Cause::timeout);
}

TEST_F(WorkerPool, AStopSignalLeavesARunThatOtherWorkersResume) {
  box.write("hold", "");
  auto process = box.start(Sandbox::run_command("--check-only --jobs 2 @stall '@right/n={1..5}'"));
  ASSERT_TRUE(eventually([&] { return box.has("stalled") && box.outcomes().ends_with(" passed"); }));
  pid_t worker = 0;
  pid_t supervisor = 0;
  std::istringstream(box.read("stalled")) >> worker >> supervisor;
  ASSERT_GT(supervisor, 1);
  kill(supervisor, SIGTERM);
  EXPECT_THAT(finish(process).last_line(), StartsWith("NO VERDICT: 0 failed, 5 passed, 1 not run ("));
  EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(worker)));
  EXPECT_TRUE(exits(box.shell("rm hold && gpuqual run --resume out --jobs 1"), 0, "PASS: 0 failed, 6 passed ("));
}

TEST_F(WorkerPool, AFailureThatAFullDiskKeptOutStillFailsTheRun) {
  const std::string cases = "--check-only --jobs 3 '@wrong/n={1..9}'";
  ASSERT_TRUE(exits(box.run(cases), 1));
  const auto limit = box.read("out/results.jsonl").find('\n') + 20;
  const auto ended = box.shell("rm -r out && prlimit --pid $$ --fsize=" + std::to_string(limit) + " && " +
                               Sandbox::run_command(cases));
  EXPECT_TRUE(exits(ended, 1, "1 failed"));
}

TEST_F(WorkerPool, ACountOfWorkersOutOfRangeIsRefused) {
  for (const std::string count : {"0", "129", "many"}) {
    EXPECT_TRUE(exits(box.run("@right --jobs " + count), 2, "give a whole number from 1 to 128"));
  }
}

}  // namespace
}  // namespace gpuqual::test
