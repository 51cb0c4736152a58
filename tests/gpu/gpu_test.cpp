#include <fmt/format.h>

#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "results/record.hpp"
#include "runner/queries.hpp"
#include "tests/runner/expect.hpp"
#include "tests/support/gpu_main.hpp"
#include "util/text.hpp"

// End-to-end tests that need a real GPU.
namespace gpuqual::test {
namespace {

class RealGpu : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(tests_use_gpu()) << "these tests need --on-gpu"; }

  Ended run(const std::string& arguments, const std::string& variables = "") {
    return box.shell(variables + " \"$BUILT\"/gpuqual run -o out --kernel-cache cache --plugin " +
                     shell_quote(GPUQUAL_GPU_FAULTS) + " " + arguments);
  }

  Ended fit(const std::string& arguments) {
    return box.shell("\"$BUILT\"/gpuqual fit --kernel-cache cache " + arguments);
  }

  Sandbox box;
};

TEST_F(RealGpu, StickyErrorCostsOneCase) {
  EXPECT_TRUE(exits(run("--check-only fft/c2c/f32/8 test.card/sticky fft/c2c/f32/16"), 1, "IllegalAddress"));
  EXPECT_EQ(box.outcomes(), "passed error passed");
}

TEST_F(RealGpu, KernelThatHangsCostsOneCase) {
  EXPECT_TRUE(exits(run("--check-only --timeout 10 test.card/hang machine/copy/bytes=8"), 1, "did not answer"));
  EXPECT_EQ(box.outcomes(), "error passed");
}

TEST_F(RealGpu, GpuThatCudaCannotSeeIsAFailure) {
  EXPECT_TRUE(exits(run("fft/c2c/f32/8/impl=fftw", "CUDA_VISIBLE_DEVICES="), 1, "CUDA_VISIBLE_DEVICES"));
}

TEST_F(RealGpu, AnIndexAUuidAndAllChooseTheGpuThatIsListed) {
  const auto listed = box.shell("\"$BUILT\"/gpuqual cards --device 0 --format selector");
  const std::string selector(trim(listed.out));
  ASSERT_TRUE(exits(listed, 0, "-"));
  for (const auto& device : std::vector<std::string>{"0", selector, selector.substr(0, 12), "all"}) {
    std::filesystem::remove_all(box.path() / "out");
    ASSERT_TRUE(exits(run("--check-only --require-gpu machine/copy/bytes=8 --device " + device), 0, "PASS"));
    const auto uuid = read_run(box.path() / (device == "all" ? "out/card-0" : "out")).latest_gpu().uuid;
    EXPECT_FALSE(uuid.empty());
    EXPECT_THAT(selector, testing::EndsWith(uuid));
  }
}

TEST_F(RealGpu, FlopRateCanBeMeasuredToScaleTimeouts) {
  Console console;
  const Launcher launcher({.programs = std::string(trim(box.shell("echo \"$BUILT\"").out))}, console);
  EXPECT_THAT(measure_flops_per_s(launcher), testing::Optional(testing::Gt(0)));
}

TEST_F(RealGpu, AnotherJobLeavesNoVerdictUntilItIsGone) {
  auto other = box.start("\"$BUILT\"/gpuqual-check --worker >answer");
  other.send("machine/copy/bytes=8\n");
  ASSERT_TRUE(eventually([&] {
    other.exchange(std::chrono::milliseconds(0));
    return !box.read("answer").empty();
  }));
  {
    const auto busy = box.start("exec \"$BUILT\"/gpuqual-bench machine/fma/f32 --benchmark_min_time=60");
    // It has to start CUDA, and the driver samples each process's use of the GPU only once a second.
    std::this_thread::sleep_for(std::chrono::seconds(3));
    EXPECT_TRUE(exits(run("--rounds 1 fft/c2c/f32/8"), 3, "disturbed"));
  }
  EXPECT_TRUE(exits(box.shell("\"$BUILT\"/gpuqual run --memory 1G fft/c2c/f32/8"), 3, "the GPU was busy"));
  EXPECT_TRUE(exits(fit("fft/c2c/f32/8 --memory 1G"), 3, "another job"));
  EXPECT_TRUE(exits(fit("fft/c2c/f32/8"), 0, "not confirmed"));
  other.close_input();
  finish(other);
  EXPECT_TRUE(exits(run("--resume"), 0, "PASS"));
}

TEST_F(RealGpu, CallbacksAtALargePrimeAreCheckedUnlessTheLibraryRefusesThem) {
  run("--check-only 'fft/c2c/f32/{254,16418}/callback=load'");
  const auto record = box.record();
  for (const std::string length : {"254", "16418"}) {
    const auto status = record.find("fft/c2c/f32/" + length + "/callback=load")->check->status;
    const bool refused = status.cause == Cause::unsupported && status.reason.find("this cuFFT") != std::string::npos;
    EXPECT_TRUE(status.passed() || refused) << status.reason;
  }
}

TEST_F(RealGpu, AGibibyteFits4096SquaredAndFitSuggestsStaging8192Squared) {
  EXPECT_TRUE(exits(run("--rounds 1 --memory 1GiB 'fft/c2c/f32/{8192x8192,4096x4096}/reference=closed_form'"), 3,
                    "--memory leaves"));
  // The last case is machine/copy, which measures the GPU's bandwidth in 2 GiB.
  EXPECT_EQ(box.outcomes(), "skipped passed passed");
  EXPECT_TRUE(exits(fit("fft/c2c/f32/8192x8192 --memory 1GiB"), 1, "8192x8192/impl=staged"));
}

TEST_F(RealGpu, TheLargestCubeFitsAndTheNextDoesNot) {
  const auto found = fit("fft/c2c/f32/8x8x8 --memory 512M --largest");
  EXPECT_TRUE(exits(found, 0, "No larger one fits."));
  const auto id = split(found.last_line(), ' ').at(1);
  const auto side = std::stoi(id.substr(id.rfind('x') + 1));
  EXPECT_TRUE(
      exits(fit(fmt::format("fft/c2c/f32/{0}x{0}x{0} --memory 512M --no-alternatives", side + 1)), 1, "DOES NOT FIT"));
}

TEST_F(RealGpu, CufftMemoryDoesNotDependOnWhatRanBefore) {
  // The first plan of a process allocates once, and so does the first that uses Bluestein's method.
  const auto figures = [&](const std::string& lengths) {
    std::filesystem::remove_all(box.path() / "out");
    EXPECT_TRUE(exits(run("--check-only 'fft/c2c/f32/{" + lengths + "}'"), 0));
    const auto record = box.record();
    std::vector<std::optional<std::uint64_t>> bytes;
    for (const std::string length : {"64", "131", "65537"}) {
      const auto memory = record.find("fft/c2c/f32/" + length)->check->memory;
      EXPECT_EQ(memory.method, MemoryMethod::traced);
      EXPECT_EQ(memory.leaked_bytes, 0U);
      bytes.insert(bytes.end(), {memory.held_bytes, memory.peak_bytes});
    }
    return bytes;
  };
  EXPECT_EQ(figures("64,131,65537"), figures("65537,131,64"));
}

}  // namespace
}  // namespace gpuqual::test
