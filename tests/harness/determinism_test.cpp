#include <array>
#include <chrono>
#include <thread>

#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

/// A toy with a second output, which is correct for any value of `last_bits`.
class Determinism : public FakeGpu {
 protected:
  Determinism() {
    toy.on_allocate = [this] {
      extra =
          &toy.buffers->add("extra", Role::output, toy.description.on_gpu ? Place::device : Place::host, sizeof(int));
    };
    toy.on_launch = [this] {
      if (toy.launches != idle_launch) toy.copy();
      const int bits = last_bits();
      extra->write(0, std::as_bytes(std::span(&bits, 1)));
    };
  }

  void vary_with_each_launch() {
    last_bits = [this] { return toy.launches; };
  }

  Buffer* extra = nullptr;
  std::function<int()> last_bits = [] { return 0; };
  int idle_launch = 0;
};

TEST_F(Determinism, SameBitsNeedNoFurtherReference) {
  const auto checked = check();
  EXPECT_EQ(checked.deterministic, true);
  EXPECT_EQ(time(checked.digest).deterministic, true);
  EXPECT_EQ(toy.verifications, 2);
}

TEST_F(Determinism, OtherBitsThatAreRightPass) {
  vary_with_each_launch();
  const auto checked = check();
  EXPECT_THAT(checked.status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(checked.deterministic, false);
  const auto timed = time();
  EXPECT_THAT(timed.status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(timed.deterministic, false);
  EXPECT_GE(timed.samples_ms.size(), 8U);
}

TEST_F(Determinism, OtherBitsThatAreWrongFailACheck) {
  idle_launch = 3;
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "wrong is 1 against a tolerance of 0 in execution 3"));
}

TEST_F(Determinism, LargeCaseIsNotLaunchedAgainInACheck) {
  toy.description.moved_bytes = 1024 * mib;
  EXPECT_EQ(check().deterministic, std::nullopt);
  EXPECT_EQ(toy.launches, 2);
}

TEST_F(Determinism, OneLaunchWithOtherBitsIsRemembered) {
  last_bits = [this] { return toy.launches == 4 ? 1 : 0; };
  EXPECT_EQ(time().deterministic, false);
}

TEST_F(Determinism, BitsMayDifferFromThoseOfTheCheckOnlyOnTheHost) {
  EXPECT_EQ(time("another").deterministic, false);
  toy.description.on_gpu = false;
  EXPECT_EQ(time("another").deterministic, true);
}

TEST_F(Determinism, WrongLaunchAmongVaryingOnesFailsARound) {
  vary_with_each_launch();
  idle_launch = 4;
  const auto result = time();
  EXPECT_THAT(result.status, IsStatus(Outcome::failed, "wrong"));
  EXPECT_THAT(result.samples_ms, testing::IsEmpty());
}

TEST_F(Determinism, SlowReferenceRunsThreeTimesAndNeverBetweenSamples) {
  vary_with_each_launch();
  toy.on_verify = [](Verification& /*result*/) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); };
  TimedCase timed(context, made(), "");
  EXPECT_EQ(toy.verifications, 2);
  for (int sample = 0; sample < 24; ++sample) timed.sample();
  EXPECT_EQ(toy.verifications, 2);
  toy.on_launch = [] {};
  timed.sample_and_confirm();
  EXPECT_EQ(toy.verifications, 3);
  EXPECT_THAT(timed.result().status, IsStatus(Outcome::failed, "wrong"));
}

}  // namespace
}  // namespace gpuqual
