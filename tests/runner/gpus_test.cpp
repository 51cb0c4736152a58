#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/json_lines.hpp"
#include "results/record.hpp"
#include "runner/launcher.hpp"
#include "tests/runner/sandbox.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string uuid(std::string_view digits) { return fmt::format("ab{}0000-0000-0000-0000-000000000000", digits); }

/// A fake NVML lists the GPUs, and the machine probe reports the one that CUDA_VISIBLE_DEVICES names.
class Gpus : public testing::Test {
 protected:
  Gpus() {
    const Machine machine{.gpu = {.state = GpuState::ready, .name = "Model T", .uuid = "@", .driver = "1"}};
    box.probe_with(fmt::format("printf '%s\\n' {} | sed \"s/@/${{CUDA_VISIBLE_DEVICES#*-}}/\"\n",
                               shell_quote(encode(Reply{.machine = machine}))));
  }

  [[nodiscard]] Ended with(const std::string& boards, const std::string& command) const {
    return box.shell(fmt::format("unset CUDA_VISIBLE_DEVICES; export LD_LIBRARY_PATH={} CARDS={}; {}",
                                 shell_quote(GPUQUAL_STAND_IN_NVML), boards, command));
  }

  [[nodiscard]] Ended run(const std::string& boards, const std::string& arguments) const {
    return with(boards, Sandbox::run_command("--check-only " + arguments));
  }

  [[nodiscard]] std::string gpu_of(const std::string& directory) const {
    return read_run(box.path() / directory).latest_gpu().uuid;
  }

  Sandbox box;
};

TEST_F(Gpus, MigInstancesCountAsGpusAndAnotherJobsBoardDoesNot) {
  EXPECT_EQ(trim(with("GXM", "gpuqual cards --format selector").out),
            fmt::format("GPU-{},MIG-{},MIG-{}", uuid("00"), uuid("21"), uuid("24")));
}

TEST_F(Gpus, AnIndexCountsAmongTheVisibleOnes) {
  const auto visible = fmt::format("export CUDA_VISIBLE_DEVICES=GPU-{},GPU-{}; ", uuid("20"), uuid("00"));
  ASSERT_EQ(with("GGG", visible + Sandbox::run_command("--check-only @right --device 0")).status, 0);
  EXPECT_EQ(gpu_of("out"), uuid("20"));
  for (const auto* device : {"2", "GPU-ab10"}) {
    const auto refused = with("GGG", visible + "gpuqual run --device " + device);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("under CUDA_VISIBLE_DEVICES"));
  }
}

TEST_F(Gpus, AUuidPrefixIsAcceptedIfItNamesOneGpu) {
  EXPECT_THAT(run("GM", "@right --device MIG-ab1").err, HasSubstr("2 GPUs have a UUID that starts with this"));
  ASSERT_EQ(run("GM", "@right --device mig-AB14").status, 0);
  EXPECT_EQ(gpu_of("out"), uuid("14"));
}

TEST_F(Gpus, AllGivesEachGpuARun) {
  const auto ended = run("GM", "@right --device all");
  EXPECT_EQ(ended.last_line(), "PASS: 3 of 3 GPUs passed") << ended.text();
  EXPECT_EQ(gpu_of("out/card-0"), uuid("00"));
  EXPECT_EQ(gpu_of("out/card-2"), uuid("14"));
  EXPECT_EQ(run("GM", "@right --device all").status, 2);
}

TEST_F(Gpus, AGpuThatFellOffTheBusFailsAndTheOthersAreStillTested) {
  const auto ended = run("GFG", "@right --device all");
  EXPECT_EQ(ended.status, 1);
  EXPECT_EQ(ended.last_line(), "FAIL: 2 of 3 GPUs passed; card-1 did not");
  EXPECT_EQ(gpu_of("out/card-2"), uuid("20"));
}

TEST_F(Gpus, ResumingRunsTheGpusThatWereNotReachedButRefusesFewerGpus) {
  ASSERT_EQ(run("GG", "@right @right/n=2 --device all").status, 0);
  const auto first = box.read("out/card-0/results.jsonl");
  std::filesystem::remove_all(box.path() / "out/card-1");
  EXPECT_THAT(with("G", "gpuqual run --resume out").err, HasSubstr("cannot resume"));
  EXPECT_EQ(with("GG", "gpuqual run --resume out").last_line(), "PASS: 2 of 2 GPUs passed");
  const auto resumed = box.read("out/card-0/results.jsonl");
  ASSERT_THAT(resumed, StartsWith(first));
  EXPECT_THAT(resumed.substr(first.size()), testing::Not(HasSubstr(R"("type":"check")")));
  EXPECT_EQ(read_run(box.path() / "out/card-1").cases().size(), 2);
}

TEST_F(Gpus, EachIsComparedWithItsOwnBaseline) {
  ASSERT_EQ(run("GG", "@fickle --device all").status, 0);
  box.write("broken", "");
  const auto ended = with("GG", "gpuqual run --plugin \"$PLUGIN\" --device all --against out -o later");
  EXPECT_THAT(ended.last_line(), StartsWith("FAIL: 0 of 2"));
  EXPECT_THAT(box.read("later/card-1/comparison.json"), HasSubstr(R"("different_nodes":false)"));
  EXPECT_THAT(box.shell("gpuqual compare out later").out, HasSubstr("1 regression on most GPUs"));
}

TEST_F(Gpus, AGpuThatTheBaselineHadAndTheDriverLostGivesNoVerdict) {
  ASSERT_EQ(run("GGG", "@right --device all").status, 0);
  const auto ended = with("GG", "gpuqual run --plugin \"$PLUGIN\" --device all --against out -o later");
  EXPECT_EQ(ended.status, 3);
  EXPECT_EQ(ended.last_line(), "NO VERDICT: the baseline has 3 GPUs, but this job has 2; 2 of 2 GPUs passed");
}

TEST_F(Gpus, OneRunDoesNotGoIntoTheDirectoryOfSeveral) {
  ASSERT_EQ(with("GG", Sandbox::run_command("--check-only @right --device all")).status, 0);
  const auto ended = with("GG", Sandbox::run_command("--check-only @right"));
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.err, HasSubstr("holds the runs of several GPUs"));
}

TEST_F(Gpus, ANumberBeyondThoseOfTheDriverIsNoGpu) {
  const auto ended = with("GG", "CUDA_VISIBLE_DEVICES=1,2 gpuqual cards");
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(ended.out, HasSubstr("names GPU 2, and the driver gives this job 2 GPUs"));
}

TEST(TimeoutScaling, ASlowGpuHasLongerForItsArithmeticAndAFastOneNoLess) {
  Console console;
  const Launcher usual({}, console);
  const Description on_gpu{.flops = 1e12};
  const Description on_host{.on_gpu = false, .flops = 1e12};
  const auto turing = usual.with_timeouts_for(2.5e11);
  EXPECT_GT(turing.case_timeout_s(on_gpu), 10 * usual.case_timeout_s(on_gpu));
  EXPECT_EQ(turing.case_timeout_s(on_host), usual.case_timeout_s(on_host));
  EXPECT_EQ(usual.with_timeouts_for(3e13).case_timeout_s(on_gpu), usual.case_timeout_s(on_gpu));
}

TEST(NoGpus, AllRunsTheHostOnceAndSaysThatNoGpuWasTested) {
  const Sandbox box;
  const auto ended = box.shell(fmt::format("unset CUDA_VISIBLE_DEVICES; export LD_LIBRARY_PATH={}; {}",
                                           shell_quote(GPUQUAL_STAND_IN_NVML),
                                           Sandbox::run_command("--check-only @right --device all")));
  EXPECT_EQ(ended.last_line(), "PASS: the CPU cases passed; this job has no GPU, so no GPU was tested");
  EXPECT_TRUE(box.has("out/host/results.jsonl"));
}

}  // namespace
}  // namespace gpuqual::test
