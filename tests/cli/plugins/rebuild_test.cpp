#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include "results/json_lines.hpp"
#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

namespace fs = std::filesystem;

/// These commands replace the file as a linker does. The rebuilt plugin differs only in its last byte, not in size or
/// time.
constexpr const char* build = R"({ cat "$PLUGIN"; echo a; } >new && touch -r "$PLUGIN" new && mv new my.so)";
constexpr const char* rebuild = R"({ cat "$PLUGIN"; echo b; } >new && touch -r "$PLUGIN" new && mv new my.so)";
constexpr const char* difference = "the hash of the plugin my.so was";

class RebuiltPlugin : public testing::Test {
 protected:
  RebuiltPlugin() { execute(build); }

  void execute(const std::string& command) const { ASSERT_TRUE(exits(box.shell(command), 0)); }

  /// Runs `gpuqual run` on a simulated machine with two GPUs.
  [[nodiscard]] Ended run(const std::string& arguments) const {
    return box.shell(fmt::format("unset CUDA_VISIBLE_DEVICES; LD_LIBRARY_PATH={} CARDS=GG gpuqual run {}",
                                 shell_quote(GPUQUAL_STAND_IN_NVML), arguments));
  }

  [[nodiscard]] Ended start(const std::string& arguments) const {
    return run("--plugin my.so 'test.misbehave/right/n={2,3}' " + arguments);
  }

  /// Runs `command` after the cases have been checked, as the first worker that times them starts.
  void before_timing(const std::string& command) {
    fs::remove(box / "bin/gpuqual-bench");
    const auto script =
        fmt::format("#!/bin/sh\nif mkdir once; then {}; fi\nexec \"$BUILT/gpuqual-bench\" \"$@\"\n", command);
    fs::permissions(box.write("bin/gpuqual-bench", script), fs::perms::owner_all);
  }

  /// Runs `command` whenever the second GPU is probed.
  void before_second_gpu(const std::string& command) {
    const Machine machine{.gpu = {.state = GpuState::ready, .name = "Model T", .uuid = "@", .driver = "1"}};
    box.probe_with(
        fmt::format("case $CUDA_VISIBLE_DEVICES in GPU-ab1*) {};; esac\n"
                    "printf '%s\\n' {} | sed \"s/@/${{CUDA_VISIBLE_DEVICES#*-}}/\"\n",
                    command, shell_quote(encode(Reply{.machine = machine}))));
  }

  /// Makes a run look as the first release wrote it.
  void remove_hashes(const std::string& directory) const {
    execute(fmt::format(
        R"(sed -i 's/,"plugins":\[{{[^]]*\]//' {0}/results.jsonl && ! grep -q '"hash"' {0}/results.jsonl)", directory));
  }

  Sandbox box;
};

TEST_F(RebuiltPlugin, IsRefusedByResumeUntilItIsRestored) {
  ASSERT_TRUE(exits(start("--check-only -o out"), 0));
  execute("sed -i '3,$d' out/results.jsonl");
  const auto interrupted = box.read("out/results.jsonl");
  execute(rebuild);
  EXPECT_TRUE(exits(run("--resume out"), 2, difference));
  EXPECT_EQ(box.read("out/results.jsonl"), interrupted);
  execute(build);
  EXPECT_TRUE(exits(run("--resume out"), 0));
  EXPECT_EQ(box.outcomes(), "passed passed");
}

TEST_F(RebuiltPlugin, IsRefusedByMerge) {
  ASSERT_TRUE(exits(start("--check-only --shard 1/2 -o first"), 0));
  ASSERT_TRUE(exits(start("--check-only --shard 2/2 -o second"), 0));
  execute(rebuild);
  ASSERT_TRUE(exits(start("--check-only --shard 2/2 -o rebuilt"), 0));
  EXPECT_TRUE(exits(box.shell("gpuqual merge first rebuilt -o out"), 2, difference));
  ASSERT_TRUE(exits(box.shell("gpuqual merge first second -o out"), 0));
  EXPECT_TRUE(exits(run("--resume out"), 2, difference));
}

TEST_F(RebuiltPlugin, IsAcceptedByARecordWithoutHashes) {
  ASSERT_TRUE(exits(start("--check-only --shard 1/2 -o first"), 0));
  remove_hashes("first");
  execute(rebuild);
  EXPECT_TRUE(exits(run("--resume first"), 0));
  ASSERT_TRUE(exits(start("--check-only --shard 2/2 -o second"), 0));
  EXPECT_TRUE(exits(box.shell("gpuqual merge first second -o out"), 0));
}

TEST_F(RebuiltPlugin, StopsARunBetweenTwoWorkers) {
  before_timing(rebuild);
  EXPECT_TRUE(exits(start("--rounds 1 -o out"), 3, difference));
  const auto stopped = box.record();
  for (const auto& one : stopped.cases()) EXPECT_THAT(one.rounds, testing::IsEmpty());
  execute(build);
  EXPECT_TRUE(exits(run("--resume out"), 0));
}

TEST_F(RebuiltPlugin, FailsNoCaseWhileItIsMissingOrHalfWritten) {
  for (const auto* command : {"rm my.so", R"(head -c 5000 "$PLUGIN" >my.so)"}) {
    execute(fmt::format("rm -rf once out; {}", build));
    before_timing(command);
    EXPECT_TRUE(exits(start("--rounds 1 -o out"), 3, difference));
    EXPECT_EQ(box.outcomes(), "passed passed");
  }
}

TEST_F(RebuiltPlugin, DoesNotStopARunIfItsContentsAreTheSame) {
  before_timing(build);
  EXPECT_TRUE(exits(start("--rounds 1 -o out"), 0));
}

TEST_F(RebuiltPlugin, IsNotRunOnALaterGpu) {
  before_second_gpu(rebuild);
  EXPECT_TRUE(exits(start("--check-only --device all -o out"), 3, difference));
  before_second_gpu(":");
  EXPECT_TRUE(exits(run("--resume out"), 2, difference));
  execute(build);
  EXPECT_TRUE(exits(run("--resume out"), 0));
}

TEST_F(RebuiltPlugin, IsNotRunOnAGpuThatResumingStarts) {
  before_second_gpu(":");
  ASSERT_TRUE(exits(start("--check-only --device all -o out"), 0));
  fs::remove_all(box / "out/card-1");
  execute(rebuild);
  EXPECT_TRUE(exits(run("--resume out"), 2, difference));
  EXPECT_FALSE(box.has("out/card-1/results.jsonl"));
  execute(build);
  EXPECT_TRUE(exits(run("--resume out"), 0));
}

}  // namespace
}  // namespace gpuqual::test
