#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <sstream>

#include "analysis/compare/comparison.hpp"
#include "analysis/run_verdict.hpp"
#include "report/comparison_text.hpp"
#include "report/run_text.hpp"
#include "results/json_lines.hpp"
#include "results/record.hpp"
#include "util/files.hpp"
#include "util/quantity.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;

/// The lines of a real run of `upgrade`, for a test to change.
struct EditedRun {
  RunHeader header;
  std::vector<CheckResult> checks;
  std::vector<TimingResult> rounds;

  explicit EditedRun(const std::string& name) {
    InputFile record(std::string(GPUQUAL_PROJECT "/reports/error-rates/") + name + "/results.jsonl.gz");
    std::string text(mebibyte, '\0');
    text.resize(record.read(text));
    EXPECT_TRUE(record.ended());
    std::istringstream file(text);
    std::string line;
    std::getline(file, line);
    header = decode_header(line);
    while (std::getline(file, line)) {
      const auto entry = decode_entry(line).value();
      if (const auto* check = std::get_if<CheckResult>(&entry)) checks.push_back(*check);
      if (const auto* round = std::get_if<TimingResult>(&entry)) rounds.push_back(*round);
    }
  }

  /// Gives a case 12 rounds, which repeat the ones it had, with the samples multiplied by `factor(round)`.
  void set_rounds(const std::string& id, const std::function<double(int)>& factor) {
    auto own = rounds;
    std::erase_if(own, [&](const TimingResult& round) { return round.id != id; });
    std::erase_if(rounds, [&](const TimingResult& round) { return round.id == id; });
    for (int number = 1; number <= 12; ++number) {
      auto& round = rounds.emplace_back(own.at(static_cast<std::size_t>(number) % own.size()));
      round.round = number;
      for (auto& sample : round.samples_ms) sample *= factor(number);
    }
  }

  void keep_only(std::size_t count) {
    const auto first = header.cases.begin() + static_cast<std::ptrdiff_t>(count);
    for (auto one = first; one != header.cases.end(); ++one) {
      std::erase_if(checks, [&](const auto& check) { return check.id == one->description.id; });
      std::erase_if(rounds, [&](const auto& round) { return round.id == one->description.id; });
    }
    header.cases.erase(first, header.cases.end());
  }

  [[nodiscard]] RunResult result(bool resumed = false) const {
    Run run(header);
    for (const auto& check : checks) run.apply(check);
    if (resumed) run.apply(Resumed{.machine = header.machine});
    for (const auto& round : rounds) run.apply(round);
    run.apply(Finished{});
    return result_of(std::move(run));
  }
};

/// Two runs of one GPU with the same software, which pass until one is changed.
class EditedRuns : public testing::Test {
 protected:
  /// The findings point into this fixture's members.
  Comparison compared() {
    earlier_ = before.result();
    later_ = after.result(resumed);
    return compare(earlier_, later_, {Thresholds()});
  }

  int status() { return compared().verdict.exit_status(); }
  std::string line() { return verdict_text(compared()).line(); }

  /// The id of a case that runs cuFFT.
  [[nodiscard]] std::string id(std::size_t index = 0) const {
    std::vector<std::string> ids;
    for (const auto& one : after.header.cases) {
      if (one.description.family == "fft" && one.description.on_gpu) ids.push_back(one.description.id);
    }
    return ids.at(index);
  }

  static void time_by_events(EditedRun& run, double gaps_ms) {
    for (auto& round : run.rounds) {
      if (round.method != TimingMethod::gated) continue;
      round.method = TimingMethod::events;
      for (auto& sample : round.samples_ms) sample += gaps_ms;
    }
  }

  static const EditedRun& stored(int number) {
    static const std::vector runs{EditedRun("same-1"), EditedRun("same-2")};
    return runs.at(static_cast<std::size_t>(number - 1));
  }

  EditedRun before = stored(1);
  EditedRun after = stored(2);
  bool resumed = false;

 private:
  RunResult earlier_;
  RunResult later_;
};

TEST_F(EditedRuns, PassUnchangedAndARunIsNotComparedWithItself) {
  EXPECT_EQ(status(), 0) << line();
  after = before;
  EXPECT_EQ(status(), 2);
}

TEST_F(EditedRuns, CallsThatNowBlockAreOneFinding) {
  time_by_events(after, 0.005);
  EXPECT_EQ(line(), "FAIL: 1 regression (1 timing method)");
  after.set_rounds(id(), [](int) { return 4; });
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 2 regressions (1 timing method, 1 slower)"));
}

TEST_F(EditedRuns, ABaselineWithLaunchGapsCannotShowThatATimeWithoutThemIsTheSame) {
  time_by_events(before, 0.005);
  for (auto& round : after.rounds) {
    for (auto& sample : round.samples_ms) sample += 0.004;
  }
  EXPECT_EQ(status(), 3);
  EXPECT_THAT(line(), HasSubstr("only the earlier time includes launch gaps"));
}

TEST_F(EditedRuns, ACaseThatIsSlowerInEveryRoundFailsHoweverNoisyItIs) {
  after.set_rounds(id(), [](int round) { return round <= 2 ? 10 : 1.5; });
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 2 regressions (1 slower, 1 slow rounds)"));
}

TEST_F(EditedRuns, RecurringSlowRoundsFailAndASingleOneIsListed) {
  for (const int slow : {1, 2, 5}) {
    after = stored(2);
    after.set_rounds(id(), [&](int round) { return round <= slow ? 3 : 1; });
    const auto comparison = compared();
    EXPECT_EQ(comparison.verdict.exit_status(), slow > 1 ? 1 : 0);
    const auto found = std::ranges::find(comparison.findings, id(), &Finding::id);
    ASSERT_NE(found, comparison.findings.end());
    EXPECT_EQ(found->kind, slow > 1 ? FindingKind::slow_rounds : FindingKind::inconclusive);
  }
}

TEST_F(EditedRuns, RoundsThatAreAHundredTimesSlowerFailHoweverFewTheyAre) {
  for (const int slow : {1, 5}) {
    after = stored(2);
    after.set_rounds(id(), [&](int round) { return round <= slow ? 100 : 1; });
    EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 slow rounds)"));
  }
}

TEST_F(EditedRuns, NoiseDoesNotExcuseATransferThatIs50PercentSlower) {
  after.set_rounds("machine/upload", [](int round) { return round <= 4 ? 4 : 1; });
  EXPECT_EQ(status(), 3);
}

TEST_F(EditedRuns, CallsThatBlockInSomeRoundsAreAFinding) {
  for (auto& round : after.rounds) {
    if (round.id == id() && round.round <= 2) round.method = TimingMethod::events;
  }
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 timing method)"));
}

TEST_F(EditedRuns, AFewCasesThatAreSlowerAndNoisyDoNotPass) {
  for (std::size_t index = 0; index < 4; ++index) {
    after.set_rounds(id(index), [](int round) { return round % 3 == 0 ? 0.95 : 1.48; });
  }
  EXPECT_EQ(status(), 3) << line();
}

TEST_F(EditedRuns, OutlyingRoundsInTheBaselineAreNamedAndDoNotHideASlowdown) {
  for (const double one_library : {3.0, 10.0, 100.0}) {
    before = stored(1);
    after = stored(2);
    before.set_rounds(id(), [&](int round) { return round <= 3 ? one_library : 1; });
    const auto baseline = before.result();
    EXPECT_THAT(run_text(baseline, judge_run(baseline), Privacy::keep).fitness,
                testing::AllOf(testing::StartsWith("Not fit"), HasSubstr(id())));
    after.set_rounds(id(), [](int) { return 3; });
    EXPECT_NE(status(), 0) << one_library;
  }
}

TEST_F(EditedRuns, LaunchesThatAreOftenSlowFailThoughTheMedianStays) {
  for (auto& round : after.rounds) {
    std::ranges::sort(round.samples_ms);
    for (std::size_t index = 0; index < round.samples_ms.size() * 2 / 5; ++index)
      round.samples_ms.rbegin()[static_cast<std::ptrdiff_t>(index)] *= 3.5;
  }
  EXPECT_THAT(line(), testing::ContainsRegex("^FAIL: [0-9]+ regressions \\([0-9]+ slow launches\\)"));
}

TEST_F(EditedRuns, RunsThatBothSkipAlmostEverythingHaveNoVerdict) {
  for (const auto cause : {Cause::too_large, Cause::unsupported}) {
    for (auto* run : {&before, &after}) {
      for (auto& check : run->checks) {
        if (check.id != id()) check.status = {.outcome = Outcome::skipped, .cause = cause};
      }
    }
    EXPECT_EQ(status(), 3);
    EXPECT_THAT(line(), HasSubstr("had to be skipped"));
  }
}

TEST_F(EditedRuns, ABaselineThatHoldsFewOfTheCasesHasNoVerdict) {
  before.keep_only(5);
  EXPECT_THAT(line(), testing::StartsWith("NO VERDICT: the earlier run lacks 9"));
}

TEST_F(EditedRuns, MemoryThatIsAllocatedOnceIsComparedInAResumedRun) {
  resumed = true;
  EXPECT_EQ(status(), 0);
  for (auto& check : after.checks) check.memory.process_bytes = std::uint64_t{20} << 20U;
  EXPECT_EQ(status(), 1);
  after = stored(2);
  std::ranges::find(after.checks, id(), &CheckResult::id)->memory.process_bytes = std::uint64_t{8} << 30U;
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 memory)"));
}

TEST_F(EditedRuns, MemoryThatIsNoLongerTracedIsNotTheSameAndStillShowsALeak) {
  for (auto& check : after.checks) check.memory.method = MemoryMethod::sampled;
  EXPECT_THAT(line(), testing::StartsWith("NO VERDICT: memory was traced in one run and sampled in the other"));
  for (auto& check : after.checks) check.memory.leaked_bytes = std::uint64_t{63} << 20U;
  EXPECT_EQ(status(), 1);
}

TEST_F(EditedRuns, ALargerReportedWorkAreaFails) {
  auto& memory = std::ranges::find(after.checks, id(), &CheckResult::id)->memory;
  memory.reported_bytes = memory.reported_bytes.value() + (std::uint64_t{8} << 30U);
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 memory)"));
}

TEST_F(EditedRuns, AnErrorThatGrewWithItsToleranceFails) {
  for (auto& check : std::ranges::find(after.checks, id(), &CheckResult::id)->checks) {
    check.value *= 1e4;
    check.limit *= 1e7;
  }
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 error growth)"));
}

TEST_F(EditedRuns, ChecksThatHaveVanishedLeaveNoVerdict) {
  for (auto& check : after.checks) std::erase_if(check.checks, [](const Check& one) { return one.limit > 0; });
  EXPECT_THAT(line(), testing::StartsWith("NO VERDICT: the later run lacks checks in"));
}

TEST_F(EditedRuns, FewerCpusOnTheSameNodeDoNotExcuseASlowerTransfer) {
  after.header.machine.host.cpus = 15;
  EXPECT_EQ(status(), 0);
  after.set_rounds("machine/upload", [](int) { return 1.9; });
  EXPECT_THAT(line(), testing::StartsWith("FAIL: 1 regression (1 slower)"));
}

TEST_F(EditedRuns, AnotherNodeDoesNotExcuseALargeSlowdown) {
  after.header.machine.gpu.uuid = "another";
  after.set_rounds("machine/upload", [](int) { return 1.9; });
  EXPECT_EQ(status(), 3);
}

}  // namespace
}  // namespace gpuqual::test
