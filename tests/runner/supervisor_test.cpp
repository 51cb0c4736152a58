#include <csignal>
#include <set>
#include <sstream>
#include <tuple>

#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;
using testing::StartsWith;

/// A run of three cases that is paused in the second case, during its check unless `second` says otherwise.
class StalledRun {
 public:
  explicit StalledRun(Sandbox& box, const std::string& second = "@stall")
      : hold_(box.write("hold", "")),
        process_(box.start(Sandbox::run_command("--rounds 2 @right " + second + " @right/n=2"))) {
    if (!eventually([&] { return box.has("stalled"); })) throw std::runtime_error("the run did not reach its case");
    std::istringstream(box.read("stalled")) >> worker_ >> supervisor_;
    if (worker_ <= 1 || supervisor_ <= 1) throw std::runtime_error("the case did not say who runs it");
  }

  Ended stop_with(int signal) {
    kill(supervisor_, signal);
    return finish(process_);
  }

  Ended release() {
    fs::remove(hold_);
    return finish(process_);
  }

  void kill_worker() const { kill(worker_, SIGKILL); }

  /// A container may have nothing that reaps an orphan.
  [[nodiscard]] bool worker_is_gone() const {
    const auto state = read_if_present("/proc/" + std::to_string(worker_) + "/stat");
    return state.empty() || state.find(") Z ") != std::string::npos;
  }

 private:
  fs::path hold_;
  Process process_;
  pid_t worker_ = 0;
  pid_t supervisor_ = 0;
};

void expect_resume_completes(const Sandbox& box) {
  fs::remove(box / "hold");
  const auto before = box.read("out/results.jsonl");
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out"), 0, "PASS: 0 failed, 3 passed ("));
  const auto after = box.read("out/results.jsonl");
  EXPECT_THAT(after, StartsWith(before));
  // The header, three checks, six rounds, the resumption and the end: nothing was done twice.
  auto lines = split(trim(after), '\n');
  std::erase_if(lines, [](const std::string& line) { return line.starts_with(R"({"type":"libraries")"); });
  EXPECT_EQ(lines.size(), 12U);
}

TEST(Supervisor, APassingRunLeavesItsReportsAndNoCache) {
  const Sandbox box;
  const auto ended = box.run("@right fft/c2c/f32/16/impl=fftw --rounds 2");
  ASSERT_TRUE(exits(ended, 0));
  EXPECT_THAT(ended.last_line(), StartsWith("PASS: 0 failed, 2 passed (2 timed)"));
  for (const std::string name : {"summary.md", "junit.xml", "benchmark.json", "report.html", "results.csv"}) {
    EXPECT_THAT(box.read("out/" + name), HasSubstr("fft/c2c/f32/16/impl=fftw")) << name;
  }
  const auto run = box.record();
  EXPECT_TRUE(run.finished());
  EXPECT_THAT(run.cases().front().rounds,
              testing::ElementsAre(testing::Field(&TimingResult::round, 1), testing::Field(&TimingResult::round, 2)));
  EXPECT_TRUE(fs::is_empty(box / "tmp"));
}

TEST(Supervisor, EachRoundHasItsOwnProcessAndWhatItPrintsGoesToTheLog) {
  const Sandbox box;
  const auto ended = box.run("@print @print/n=2 --rounds 3");
  ASSERT_TRUE(exits(ended, 0));
  EXPECT_THAT(ended.text(), testing::Not(HasSubstr("chatter")));
  std::set<std::string> processes;
  for (const auto& line : split(box.read("out/workers.log"), '\n')) {
    if (line.starts_with("chatter")) processes.insert(line);
  }
  EXPECT_EQ(processes.size(), 4U);
}

TEST(Supervisor, CheckOnlyNeverStartsTheTimingWorker) {
  const Sandbox box;
  fs::remove(box / "bin/gpuqual-bench");
  EXPECT_TRUE(exits(box.run("@right"), 1, "gpuqual-bench"));
  EXPECT_TRUE(exits(box.run("@right --check-only"), 0, "0 timed"));
}

struct Fault {
  std::string how;
  std::string outcome;
  Cause cause;
  std::string reason;
};

void expect_one_case_lost(const Fault& fault, const std::string& option) {
  const auto id = "test.misbehave/" + fault.how + option;
  SCOPED_TRACE(id);
  const Sandbox box;
  const auto ended = box.run("--rounds 1 @right " + id + " @right/n=2");
  ASSERT_TRUE(exits(ended, 1, "2 timed"));
  EXPECT_EQ(box.outcomes(), "passed " + fault.outcome + " passed");
  const auto run = box.record();
  EXPECT_TRUE(run.finished());
  EXPECT_TRUE(run.incidents().empty());
  const auto& result = *run.find(id)->deciding_result();
  EXPECT_EQ(result.status.cause, fault.cause);
  EXPECT_THAT(result.status.reason, HasSubstr(fault.reason));
  EXPECT_THAT(ended.out, HasSubstr("repeat: " + result.repeat + "\n"));
  const auto repeated = box.shell(result.repeat);
  EXPECT_TRUE(exits(repeated, 1, fault.reason));
  EXPECT_THAT(repeated.last_line(), testing::ContainsRegex("^FAIL: (1 failed|0 failed, 1 error), 0 passed [(]"));
}

TEST(Supervisor, AFaultInACheckOrARoundCostsOneCaseAndItsCommandRepeatsIt) {
  const std::vector<Fault> faults{{"wrong", "failed", Cause::none, "distance is 1 against a tolerance of 0.5"},
                                  {"nan", "failed", Cause::none, "nan against"},
                                  {"throw", "error", Cause::call, "thrown on purpose"},
                                  {"crash", "error", Cause::crash, "it last printed: last words"},
                                  {"exit", "error", Cause::crash, "exited with 0"}};
  for (const auto& fault : faults) {
    expect_one_case_lost(fault, "");
    expect_one_case_lost(fault, "/timed");
  }
}

TEST(Supervisor, AHangCostsOneCase) {
  const Sandbox box;
  ASSERT_TRUE(exits(box.run("@hang @right --check-only --timeout 3"), 1, "--timeout 3\n"));
  EXPECT_EQ(box.outcomes(), "error passed");
  EXPECT_EQ(box.record().cases().front().check->status.cause, Cause::timeout);
}

TEST(Supervisor, AWorkerThatIsKilledCostsOneCase) {
  Sandbox box;
  StalledRun stalled(box);
  stalled.kill_worker();
  EXPECT_TRUE(eventually([&] { return stalled.worker_is_gone(); }));
  EXPECT_TRUE(exits(stalled.release(), 1, "SIGKILL"));
  EXPECT_EQ(box.outcomes(), "passed error passed");
}

TEST(Supervisor, ACrashAtExitFailsTheRun) {
  const Sandbox box;
  EXPECT_TRUE(exits(box.run("@crash_at_exit --check-only"), 1, "failed while exiting"));
}

TEST(Supervisor, ACaseTooLargeForTheHostIsSkippedWithTheBytesNeededAndFree) {
  const Sandbox box;
  const auto ended = box.run("@large @right --rounds 1");
  EXPECT_TRUE(exits(ended, 3, "NO VERDICT: 0 failed, 1 passed, 1 skipped ("));
  EXPECT_TRUE(
      exits(Sandbox().run("@large @right --rounds 1 --allow-skips"), 0, "PASS: 0 failed, 1 passed, 1 skipped ("));
  EXPECT_THAT(ended.out, testing::ContainsRegex("1125899906842624 bytes. on the host, and .* bytes. is free"));
  EXPECT_EQ(box.outcomes(), "skipped passed");
}

TEST(Supervisor, ARunThatSkippedEverythingHasNoVerdictAndOffersNoResumption) {
  const auto ended = Sandbox().run("@large");
  EXPECT_TRUE(exits(ended, 3, "nothing was checked"));
  EXPECT_THAT(ended.text(), testing::Not(HasSubstr("--resume")));
}

TEST(Supervisor, AFailedHealthCheckStopsTheRunAndResumingDoesNotForgiveIt) {
  const Sandbox box;
  EXPECT_TRUE(exits(box.run("@right @wedge @right/n=2 --check-only"), 1, "is unusable: after test.misbehave/wedge"));
  EXPECT_EQ(box.outcomes(), "passed error -");
  EXPECT_FALSE(box.record().finished());
  EXPECT_TRUE(exits(box.shell("rm wedged && gpuqual run --resume out"), 1, "is unusable"));
  EXPECT_EQ(box.outcomes(), "passed error passed");
}

TEST(Supervisor, AStopSignalEndsTheWorkerBlamesNoCaseAndLeavesARunToResume) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Sandbox box;
    StalledRun stalled(box);
    const auto ended = stalled.stop_with(signal);
    EXPECT_TRUE(exits(ended, 3, "run --resume " + (box / "out").string()));
    EXPECT_THAT(ended.last_line(), StartsWith("NO VERDICT: 0 failed, 1 passed, 2 not run ("));
    EXPECT_TRUE(stalled.worker_is_gone());
    EXPECT_EQ(box.outcomes(), "passed - -");
    EXPECT_THAT(box.read("out/summary.md"), HasSubstr("NO VERDICT"));
    expect_resume_completes(box);
  }
}

TEST(Supervisor, AfterKill9NoWorkerLingersAndResumingCompletesTheRun) {
  for (const auto* second : {"@stall", "@stall/timed"}) {
    Sandbox box;
    StalledRun stalled(box, second);
    EXPECT_EQ(stalled.stop_with(SIGKILL).status, 128 + SIGKILL);
    EXPECT_TRUE(eventually([&] { return stalled.worker_is_gone(); }));
    EXPECT_THAT(box.outcomes(), StartsWith("passed "));
    expect_resume_completes(box);
    EXPECT_TRUE(fs::is_empty(box / "tmp")) << "the killed run's kernel cache is still there";
  }
}

TEST(Supervisor, ASecondWriterIsRefusedAndTheFirstIsUnharmed) {
  Sandbox box;
  StalledRun stalled(box);
  EXPECT_TRUE(exits(box.run("@right"), 2, "another gpuqual is writing"));
  EXPECT_TRUE(exits(box.run("--resume"), 2, "another gpuqual is writing"));
  EXPECT_TRUE(exits(stalled.release(), 0, "0 failed, 3 passed ("));
}

/// Runs with a file-size limit of `spare_bytes` more than the first line of the run's record.
Ended run_with_room(const Sandbox& box, const std::string& arguments, long spare_bytes) {
  std::ignore = box.run(arguments);
  const auto header_bytes = static_cast<long>(box.read("out/results.jsonl").find('\n')) + 1;
  fs::remove_all(box / "out");
  const auto limit = "prlimit --pid $$ --fsize=" + std::to_string(header_bytes + spare_bytes);
  return box.shell(limit + " && " + Sandbox::run_command(arguments));
}

TEST(FullDisk, KeepsEveryFinishedCaseAndResumingCompletesTheRun) {
  const Sandbox box;
  EXPECT_TRUE(exits(run_with_room(box, "'@right/n={1..40}' --check-only", 4000), 3, "cannot write out/results.jsonl"));
  EXPECT_THAT(box.outcomes(), testing::AllOf(testing::MatchesRegex("((passed|-) )+-"), HasSubstr("passed")));
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out/results.jsonl"), 0, "0 failed, 40 passed ("));
  EXPECT_TRUE(box.record().finished());
}

TEST(FullDisk, AFailureThatCouldNotBeRecordedStillFailsTheRun) {
  const Sandbox box;
  EXPECT_TRUE(exits(run_with_room(box, "@wrong --check-only", 10), 1, "1 failed"));
  EXPECT_EQ(box.outcomes(), "-");
}

TEST(FullDisk, WithoutRoomForTheHeaderNothingRunsAndTheDirectoryCanBeUsedAgain) {
  const Sandbox box;
  EXPECT_TRUE(exits(run_with_room(box, "@right --check-only", -10), 3, "no case was run"));
  EXPECT_TRUE(exits(box.shell("gpuqual run --resume out"), 2, "holds no run"));
  EXPECT_TRUE(exits(box.run("@right --check-only"), 0, "0 failed, 1 passed ("));
}

TEST(FullDisk, AWorkerThatMeetsTheLimitIsNotKilledForIt) {
  EXPECT_TRUE(exits(run_with_room(Sandbox(), "@spill --check-only", 50'000), 0));
}

TEST(FullDisk, MissingReportsWithholdThePassUntilTheRunIsResumed) {
  Sandbox box;
  box.write("out/results.csv/in-the-way", "");
  const auto ended = box.run("@right --check-only");
  EXPECT_TRUE(exits(ended, 3, "cannot write out/results.csv"));
  EXPECT_THAT(ended.last_line(), StartsWith("NO VERDICT"));
  EXPECT_TRUE(exits(box.shell("rm -r out/results.csv && gpuqual run --resume out"), 0, "PASS"));
}

}  // namespace
}  // namespace gpuqual::test
