#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

constexpr std::uint64_t cap_bytes = 200 * mib;

/// Runs on the fake GPU, and with `--on-gpu` on the real one.
class Capped : public ToyTest {
 protected:
  Capped() : ToyTest(tests_use_gpu() ? open_gpu : open_fake_gpu, cap_bytes) {}
};

class CappedFake : public ToyTest {
 protected:
  CappedFake() : ToyTest(open_fake_gpu, cap_bytes) {}
  FakeDevice& gpu() { return dynamic_cast<FakeDevice&>(device()); }
};

TEST_F(Capped, ACaseStartsWithJustTheCapWhateverEarlierOnesKept) {
  std::vector<Block> kept;
  toy.on_allocate = [&] {
    EXPECT_THROW(allocate(cap_bytes + 4 * mib), Error);
    allocate(cap_bytes - 4 * mib);
  };
  toy.on_release = [&] { kept.push_back(allocate(20 * mib)); };
  for (int time = 0; time < 3; ++time) EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
}

TEST_F(CappedFake, MemoryThatTheDriverCountsAndNeverHandsOutIsNoPartOfTheCap) {
  gpu().unallocatable_bytes = 30 * mib;
  toy.on_allocate = [&] {
    EXPECT_THROW(allocate(cap_bytes + 1), Error);
    allocate(cap_bytes);
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
}

TEST_F(Capped, APlanMeetsARealShortageAndTheNextCaseDoesNot) {
  toy.on_plan = [&] { allocate(cap_bytes + mib); };
  const auto result = check();
  EXPECT_THAT(result.status, IsStatus(Outcome::skipped, "--memory leaves 200.0 MiB"));
  EXPECT_EQ(result.status.cause, Cause::too_large);
  EXPECT_EQ(result.memory.wanted_bytes, cap_bytes + mib + 2 * Toy::size);
  toy.on_plan = [&] { allocate(cap_bytes - 16 * mib); };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  EXPECT_THAT(time().status, IsStatus(Outcome::passed, ""));
}

TEST_F(Capped, TimingIsCappedToo) {
  toy.on_plan = [&] { allocate(2 * cap_bytes); };
  EXPECT_EQ(time().status.outcome, Outcome::error);
}

TEST_F(Capped, CheckingLiesOutsideTheCapAndTheNextLaunchDoesNot) {
  toy.on_launch = [&] {
    EXPECT_THROW(allocate(cap_bytes + 4 * mib), Error);
    toy.copy();
  };
  toy.on_verify = [&](Verification& /*verification*/) { allocate(3 * cap_bytes); };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(toy.launches, 3);
}

TEST_F(Capped, TheFootprintHoldsThePeak) {
  toy.on_plan = [&] { allocate(64 * mib); };
  const auto memory = check().memory;
  EXPECT_GE(memory.footprint_bytes, memory.peak_bytes);
  EXPECT_LT(memory.footprint_bytes, 72 * mib);
}

TEST_F(CappedFake, GuardBandsLieOutsideTheCap) {
  // Each buffer would take another granule with its guard bands, and the GPU has one to spare.
  toy.on_allocate = [&] {
    for (int count = 0; count < 99; ++count) toy.buffers->add("more", Role::scratch, Place::device, 2 * mib);
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
}

TEST_F(CappedFake, DataBeyondTheCapIsSkippedUnstarted) {
  toy.description.min_device_bytes = cap_bytes + 1;
  EXPECT_THAT(check().status, IsStatus(Outcome::skipped, "and it needs at least"));
  EXPECT_EQ(toy.launches, 0);
}

TEST_F(CappedFake, FailedAllocationWellWithinTheCapStaysAnError) {
  const auto leaked_earlier = allocate(gpu().capacity - 50 * mib);
  toy.on_plan = [&] { allocate(100 * mib); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "out of memory"));
}

TEST_F(CappedFake, BesideAnotherJobNothingRunsAndNothingIsHeld) {
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  gpu().state.other_processes = 1;
  toy.launches = 0;
  EXPECT_EQ(check().status.cause, Cause::busy);
  EXPECT_EQ(time().status.cause, Cause::busy);
  EXPECT_EQ(toy.launches, 0);
  EXPECT_EQ(gpu().free_bytes(), gpu().capacity);
}

TEST_F(CappedFake, ACaseOnTheHostHoldsNothing) {
  toy.description.on_gpu = false;
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(gpu().free_bytes(), gpu().capacity);
}

TEST_F(AnyGpu, ProbeIsMeteredLikeACheckAndUsesNoReference) {
  toy.on_plan = [&] { allocate(8 * mib); };
  toy.description.host_driven = true;
  const auto probe_result = probe_case(context, made());
  EXPECT_EQ(toy.verifications, 0);
  EXPECT_GT(probe_result.time_ms, 0);
  const auto checked = check();
  EXPECT_EQ(probe_result.run.memory.peak_bytes, checked.memory.peak_bytes);
  EXPECT_EQ(probe_result.run.digest, checked.digest);
  EXPECT_GE(probe_result.run.memory.footprint_bytes, checked.memory.peak_bytes);
}

}  // namespace
}  // namespace gpuqual
