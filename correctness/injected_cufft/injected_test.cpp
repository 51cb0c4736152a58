#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <set>
#include <string>

#include "correctness/injected_cufft/comparisons.hpp"
#include "tests/support/gpu_main.hpp"
#include "util/quantity.hpp"

// Each fault of the stand-in for cuFFT is reported as what it is, end to end on a real GPU.
namespace gpuqual::test {
namespace {

constexpr const char* small_case = "fft/c2c/f32/64/batch=7";
/// A case for each of the six functions that execute a plan.
constexpr const char* every_function = "fft/{c2c,r2c,c2r}/{f32,f64}/64/batch=7";
/// Each is long enough that a fifth of its time is far more than the noise, and its reference takes milliseconds.
constexpr std::array timed_cases{"fft/c2c/f32/1024/batch=32768/reference=closed_form",
                                 "fft/c2r/f64/256/batch=65536/reference=closed_form"};

Trials& trials() {
  static Trials shared;
  return shared;
}

/// It is a regression, the case has findings of this kind and no other, and one of them holds `words`.
testing::AssertionResult reports(const Trial& trial, const std::string& kind, const std::string& words = "",
                                 const std::string& id = small_case) {
  auto findings = trial.findings;
  std::erase_if(findings, [&](const auto& one) { return one.id != id; });
  const auto is_of_kind = [&](const auto& one) { return one.kind == kind; };
  const auto has_words = [&](const auto& one) { return one.detail.find(words) != std::string::npos; };
  if (trial.status == 1 && std::ranges::all_of(findings, is_of_kind) && std::ranges::any_of(findings, has_words)) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "expected 1 and only " << kind << " with \"" << words << "\", got "
                                     << trial.status << " and:\n"
                                     << trial.transcript;
}

/// All timed tests share the baseline of these cases.
Trial timed_with(const std::string& fault) { return trials().time(fault, {timed_cases.begin(), timed_cases.end()}); }

/// The findings on `id` that name a change. The stand-in's own bookkeeping and its faults make planning slower, and a
/// few rounds may leave a time in doubt.
std::set<std::string> kinds_on(const Trial& trial, const std::string& id) {
  std::set<std::string> kinds;
  for (const auto& finding : trial.findings) {
    if (finding.id == id) kinds.insert(finding.kind);
  }
  for (const auto* kind :
       {"slower_planning", "faster_planning", "inconclusive_planning", "slower_first_plan", "inconclusive"}) {
    kinds.erase(kind);
  }
  return kinds;
}

/// It is a regression with just these findings on each timed case, and on the run as a whole.
void expect_findings(const Trial& trial, const std::set<std::string>& on_cases,
                     const std::set<std::string>& on_run = {}) {
  SCOPED_TRACE(trial.transcript);
  EXPECT_EQ(trial.status, 1);
  for (const auto* id : timed_cases) EXPECT_EQ(kinds_on(trial, id), on_cases) << id;
  EXPECT_EQ(kinds_on(trial, "*"), on_run);
}

/// By how many MiB a figure of the first timed case grew, from the first round of one run to that of the other.
double growth_mib(const Trial& trial, std::optional<std::uint64_t> ResidentMemory::* figure) {
  const auto in = [&](const Run& run) {
    return static_cast<double>((run.find(timed_cases.front())->rounds.at(0).resident.*figure).value());
  };
  return (in(trial.after) - in(trial.before)) / mebibyte;
}

void expect_same_check(const CheckResult& before, const CheckResult& after) {
  SCOPED_TRACE(before.id);
  EXPECT_EQ(after.digest, before.digest);
  EXPECT_EQ(after.memory.reported_bytes, before.memory.reported_bytes);
  EXPECT_EQ(after.memory.peak_bytes, before.memory.peak_bytes);
  EXPECT_EQ(after.memory.leaked_bytes, before.memory.leaked_bytes);
}

void expect_no_change(const Trial& trial) {
  ASSERT_EQ(trial.status, 0) << trial.transcript;
  EXPECT_TRUE(trial.findings.empty()) << trial.transcript;
  const auto* library = find_library(trial.after.libraries(), "cufft");
  EXPECT_TRUE(library != nullptr && library->from_toolkit) << "the stand-in was not loaded";
  for (const auto& before : trial.before.cases()) {
    expect_same_check(before.check.value(), trial.after.find(before.description.id)->check.value());
  }
}

class InjectedCufft : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(tests_use_gpu()) << "these tests need --on-gpu"; }

  static Trial with(const std::string& fault, const std::string& options = "") {
    return trials().check(fault, small_case, options);
  }
};

TEST_F(InjectedCufft, NoFaultPasses) { expect_no_change(trials().check("none", every_function)); }

TEST_F(InjectedCufft, WrongElementIsNamed) {
  EXPECT_TRUE(reports(with("wrong_element"), "wrong", "one element is wrong: element 32 of batch member 3"));
}

TEST_F(InjectedCufft, WrongElementIsNamedByTheClosedFormToo) {
  const std::string id = "fft/c2c/f32/64/batch=7/reference=closed_form";
  EXPECT_TRUE(reports(trials().check("wrong_element", id), "wrong", "element 32 of batch member 3", id));
}

TEST_F(InjectedCufft, LeakFailsItsTrial) {
  const std::string id = "contract/leak/c2c/f32/64/cycles=40";
  EXPECT_TRUE(reports(trials().check("leak", id), "wrong", "more in use on the GPU", id));
}

// The ordinary executions of each case are right, so only its trial can find the fault.
TEST_F(InjectedCufft, EachBreachOfTheContractFailsItsTrial) {
  struct Breach {
    std::string fault;
    std::string id;
    std::string words;
  };
  const std::vector<Breach> breaches{
      {"heap_leak", "contract/leak/c2c/f32/64/cycles=40", "more in use on the host"},
      {"sulk", "contract/exhaust/c2c/f32/8209", "planning gave CUFFT_INTERNAL_ERROR"},
      {"wrong_stream", "contract/stream/c2c/f32/64", "in a stream that was still busy"},
      {"one_thread", "contract/threads/c2c/f32/64", "beside other threads, nothing was written"},
      {"rounding", "contract/context/c2c/f32/64", "planning changed the thread's"},
      {"divide", "contract/traps/c2c/f32/64", "SIGFPE"},
      {"underrun", "contract/offset/c2c/f32/64", "a write fell before the start"}};
  for (const auto& [fault, id, words] : breaches) {
    EXPECT_TRUE(reports(trials().check(fault, id), "wrong", words, id)) << fault;
  }
}

TEST_F(InjectedCufft, UnwrittenMemberIsNamed) {
  EXPECT_TRUE(reports(with("last_member"), "wrong", "batch member 6 of 0..6 was not written"));
}

TEST_F(InjectedCufft, IdleRepeatIsToldFromTheRightFirstExecution) {
  EXPECT_TRUE(reports(with("idle_repeat"), "wrong", "execution 1 was right, but in execution 2, nothing was written"));
}

TEST_F(InjectedCufft, OverrunNamesItsBuffer) {
  EXPECT_TRUE(reports(with("overrun"), "wrong", "a write went past the end of the buffer \"output\""));
}

TEST_F(InjectedCufft, DestroyedInputIsNamed) {
  EXPECT_TRUE(reports(with("input_destroyed"), "wrong", "the input in the buffer \"input\" was destroyed"));
}

TEST_F(InjectedCufft, LowPrecisionIsToldInBits) {
  EXPECT_TRUE(reports(with("low_precision"), "wrong", "as from lower precision: about 11 of 24 bits are right"));
}

TEST_F(InjectedCufft, LeakIsALeak) { EXPECT_TRUE(reports(with("leak"), "leak")); }

TEST_F(InjectedCufft, LargerWorkAreaIsMoreMemory) {
  const auto trial = with("work_area");
  ASSERT_TRUE(reports(trial, "memory"));
  EXPECT_GT(trial.after.find(small_case)->check->memory.reported_bytes,
            trial.before.find(small_case)->check->memory.reported_bytes);
}

TEST_F(InjectedCufft, SlowdownChangesNeitherOutputNorMemory) {
  expect_no_change(trials().check("slow", every_function));
}

TEST_F(InjectedCufft, TimedSlowdownIsSlower) {
  const auto trial = timed_with("slow");
  EXPECT_EQ(trial.status, 1) << trial.transcript;
  for (const auto* id : timed_cases) {
    // Its two kernel launches also take time on the host.
    auto kinds = kinds_on(trial, id);
    kinds.erase("slower_call");
    EXPECT_THAT(kinds, testing::ElementsAre("slower")) << trial.transcript;
  }
}

TEST_F(InjectedCufft, TimedDelayOnTheHostIsASlowerCall) { expect_findings(timed_with("slow_call"), {"slower_call"}); }

TEST_F(InjectedCufft, TimedSlowExecutionInFourIsSlowLaunches) {
  expect_findings(timed_with("slow_launches"), {"slow_launches"});
}

TEST_F(InjectedCufft, TimedCudaArrayIsMoreMemory) {
  const auto trial = timed_with("cuda_array");
  expect_findings(trial, {"memory"});
  EXPECT_NEAR(growth_mib(trial, &ResidentMemory::plan_gpu_bytes), 512, 8);
  const auto peak_in = [](const gpuqual::Run& run) {
    return run.find(timed_cases.front())->check->memory.peak_bytes.value();
  };
  EXPECT_EQ(peak_in(trial.after) - peak_in(trial.before), 512 * mebibyte);
}

TEST_F(InjectedCufft, TimedLargeModuleIsMoreProcessMemory) {
  const auto trial = timed_with("large_module");
  expect_findings(trial, {}, {"process_memory"});
  EXPECT_NEAR(growth_mib(trial, &ResidentMemory::process_gpu_bytes), 768, 32);
}

TEST_F(InjectedCufft, TimedHostMemoryOfAPlanIsMoreHostMemory) {
  const auto trial = timed_with("host_memory");
  expect_findings(trial, {"host_memory"});
  EXPECT_NEAR(growth_mib(trial, &ResidentMemory::plan_host_bytes), 256, 8);
}

TEST_F(InjectedCufft, TimedChangeOfLastBitsIsNondeterministic) {
  const auto trial = timed_with("nondeterministic");
  EXPECT_EQ(trial.status, 1) << trial.transcript;
  for (const auto* id : timed_cases) {
    // The kernel that changes the bits also takes time, on the GPU and on the host.
    auto kinds = kinds_on(trial, id);
    kinds.erase("slower");
    kinds.erase("slower_call");
    EXPECT_THAT(kinds, testing::ElementsAre("nondeterministic")) << trial.transcript;
  }
}

TEST_F(InjectedCufft, ChangeOfLastBitsShowsInACheckToo) {
  EXPECT_TRUE(reports(with("nondeterministic"), "nondeterministic"));
}

TEST_F(InjectedCufft, CrashIsACrash) { EXPECT_TRUE(reports(with("crash"), "crashed", "SIGSEGV")); }

TEST_F(InjectedCufft, HangIsAHang) { EXPECT_TRUE(reports(with("hang", "--timeout 3"), "hung", "did not answer")); }

TEST_F(InjectedCufft, UnknownFaultIsAnErrorThatListsTheKnownOnes) {
  EXPECT_TRUE(reports(with("slwo"), "crashed", "there is no fault \"slwo\". Use one of none, wrong_element"));
}

}  // namespace
}  // namespace gpuqual::test
