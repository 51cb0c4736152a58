#include <array>
#include <limits>

#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

constexpr std::array one_byte{std::byte{201}};

TEST_F(AnyGpu, RightCasePassesTwiceOnDifferentData) {
  const auto result = check();
  EXPECT_THAT(result.status, IsStatus(Outcome::passed, ""));
  ASSERT_EQ(toy.seeds.size(), 3U);
  EXPECT_NE(toy.seeds[0], toy.seeds[1]);
  EXPECT_EQ(toy.seeds[2], toy.seeds[0]);
  EXPECT_EQ(result.checks.back().execution, 2);
  EXPECT_EQ(result.digest, check().digest);
}

TEST_F(AnyGpu, LackOfSupportIsASkipOnlyBeforeAnythingHasRun) {
  const auto lack = [] { throw Unsupported("no such feature"); };
  toy.on_launch = lack;
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "no such feature"));
  toy.on_allocate = lack;
  EXPECT_THAT(check().status, IsStatus(Outcome::skipped, "no such feature"));
  EXPECT_THAT(time().status, IsStatus(Outcome::skipped, "no such feature"));
}

TEST_F(AnyGpu, ScratchThatAPlanAddsIsPoisonedAndCountsAsData) {
  Buffer* work = nullptr;
  toy.on_plan = [&] { work = &toy.buffers->add("work", Role::scratch, Place::device, Toy::size); };
  toy.on_launch = [&] {
    EXPECT_THAT(Toy::contents(*work), testing::Each(std::byte{0xff}));
    work->write(0, one_byte);
    toy.copy();
  };
  const auto result = check();
  EXPECT_THAT(result.status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(result.memory.peak_bytes, 3 * Toy::size);
}

TEST_F(AnyGpu, ManyPendingSumsEachKeepTheirValue) {
  constexpr std::size_t bytes = 100;
  const auto block = allocate(bytes);
  auto& space = device().device_space();
  space.fill_pattern({block.get(), bytes}, {.even = std::byte{1}, .odd = std::byte{0xff}});
  std::vector<PendingValue> counts;
  for (std::size_t size = 0; size <= bytes; ++size)
    counts.push_back(space.count_mismatches({block.get(), size}, poison_bytes));
  for (std::size_t size = 0; size <= bytes; ++size) EXPECT_EQ(counts[size](), (size + 1) / 2);
}

TEST_F(AnyGpu, DigestIsTheSameOnTheHost) {
  const auto on_gpu = check().digest;
  toy.description.on_gpu = false;
  EXPECT_EQ(check().digest, on_gpu);
}

TEST_F(AnyGpu, OutputIsPoisonedBeforeEachExecution) {
  toy.on_launch = [&] {
    EXPECT_THAT(Toy::contents(*toy.output), testing::Each(std::byte{0xff}));
    toy.copy();
  };
  check();
  EXPECT_EQ(toy.launches, 3);
}

TEST_F(AnyGpu, PlanThatIsRightOnlyOnceFails) {
  toy.on_launch = [&] {
    if (toy.launches == 1) toy.copy();
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "execution 2"));
}

TEST_F(FakeGpu, DiagnosisOfTheSecondExecutionSaysThatTheFirstWasRight) {
  toy.on_launch = [&] {
    if (toy.launches == 1) toy.copy();
  };
  toy.on_verify = [](Verification& result) { result.observations["diagnosis"] = "nothing was written"; };
  EXPECT_EQ(check().status.reason,
            "execution 1 was right, but in execution 2, nothing was written; "
            "wrong is 1 against a tolerance of 0 in execution 2");
}

TEST_F(FakeGpu, ExecutionsThatFailDifferentlyAreDiagnosedApart) {
  toy.on_launch = [] {};
  toy.on_verify = [&](Verification& result) { result.observations["diagnosis"] = toy.launches == 1 ? "this" : "that"; };
  EXPECT_THAT(check().status.reason, testing::StartsWith("in execution 1, this; in execution 2, that; wrong is 1"));
}

TEST_F(FakeGpu, EveryBufferThatWasOverrunIsNamed) {
  toy.on_launch = [&] {
    toy.copy();
    for (const auto* buffer : {toy.input, toy.output}) {
      device().device_space().write(buffer->as<std::byte>() + Toy::size, one_byte);
    }
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, R"("in" and a write went past the end of the buffer "out")"));
}

TEST_F(FakeGpu, LateFaultIsAnErrorEvenAfterAWrongAnswer) {
  toy.on_launch = [] {};
  gpu().faults_while = "destroying the case";
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "a late fault"));
}

TEST_F(AnyGpu, OneByteOutsideABufferFails) {
  const auto guard = static_cast<std::ptrdiff_t>(guard_bytes);
  const auto size = static_cast<std::ptrdiff_t>(Toy::size);
  for (const auto offset : {-guard, std::ptrdiff_t{-1}, size, size + guard - 1}) {
    toy.on_launch = [&] {
      toy.copy();
      device().device_space().write(toy.output->as<std::byte>() + offset, one_byte);
    };
    const auto result = check();
    EXPECT_THAT(result.status, IsStatus(Outcome::failed, "guard_bytes is 1")) << offset;
    EXPECT_EQ(result.observations.at("overrun_buffer"), "out");
    EXPECT_THAT(
        result.status.reason,
        testing::StartsWith(offset < 0 ? "in executions 1 and 2, a write fell before the start of the buffer \"out\"; "
                                       : "in executions 1 and 2, a write went past the end of the buffer \"out\"; "));
  }
}

TEST_F(AnyGpu, CopyThatOverrunsBothBuffersFails) {
  toy.on_launch = [&] {
    std::vector<std::byte> bytes(Toy::size + 2);
    device().device_space().read(toy.input->as<std::byte>(), bytes);
    device().device_space().write(toy.output->as<std::byte>(), bytes);
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "guard_bytes"));
}

TEST_F(AnyGpu, ChangedInputFailsUnlessItMayBeConsumed) {
  for (const std::size_t offset : {std::size_t{0}, Toy::size - 1}) {
    toy.on_launch = [&] {
      toy.copy();
      toy.input->write(offset, one_byte);
    };
    toy.input_role = Role::input;
    EXPECT_THAT(check().status, IsStatus(Outcome::failed, "inputs_changed"));
    EXPECT_THAT(check().status, IsStatus(Outcome::failed, "the input in the buffer \"in\" was destroyed"));
    toy.input_role = Role::consumed_input;
    EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  }
}

TEST_F(FakeGpu, NanNeverPasses) {
  toy.on_verify = [](Verification& result) { result.checks[0].value = std::numeric_limits<double>::quiet_NaN(); };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "nan"));
}

TEST_F(FakeGpu, NegativeErrorIsComparedByItsMagnitude) {
  toy.on_verify = [](Verification& result) { result.checks[0] = {.metric = "signed", .value = -2, .limit = 1}; };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "signed is -2"));
}

TEST_F(FakeGpu, VerificationWithoutChecksIsAnError) {
  toy.on_verify = [](Verification& result) { result.checks.clear(); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "no check"));
}

TEST_F(FakeGpu, AccessOutsideABufferIsAnError) {
  toy.on_launch = [&] { toy.output->write(Toy::size, one_byte); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "outside the buffer \"out\""));
}

TEST_F(AnyGpu, PeakIncludesWhatLivesOnlyWhilePlanning) {
  Block work;
  toy.on_plan = [&] {
    work = allocate(3 * mib);
    allocate(5 * mib).reset();
  };
  toy.on_release = [&] { work.reset(); };
  toy.on_verify = [&](Verification& /*result*/) { allocate(50 * mib).reset(); };
  const auto memory = check().memory;
  EXPECT_EQ(memory.method, MemoryMethod::traced);
  EXPECT_EQ(memory.data_bytes, 2 * Toy::size);
  EXPECT_EQ(memory.reported_bytes, 7U);
  EXPECT_EQ(memory.held_bytes, 2 * Toy::size + 3 * mib);
  EXPECT_EQ(memory.peak_bytes, 2 * Toy::size + 8 * mib);
  EXPECT_EQ(memory.leaked_bytes, 0U);
}

TEST_F(AnyGpu, PeakFailsACaseOnlyIfItBreaksAPromise) {
  toy.on_plan = [&] { allocate(5 * mib).reset(); };
  toy.description.max_device_bytes = 2 * Toy::size + 5 * mib - 1;
  EXPECT_TRUE(check().status.passed());
  toy.description.traits["memory"] = "bounded";
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "peak_over_bound is 1 "));
  ++toy.description.max_device_bytes;
  EXPECT_TRUE(check().status.passed());
}

TEST_F(AnyGpu, BoundGrowsOnlyByWhatAVendorHandleTakesBeyondItsAllowance) {
  constexpr auto allowance = HoldsVendorHandle::allowance_bytes;
  const auto status_with = [&](std::uint64_t handle_bytes, std::uint64_t plan_bytes) {
    toy.on_bare_handle = [&] { allocate(handle_bytes).reset(); };
    toy.on_plan = [&] { allocate(plan_bytes).reset(); };
    const auto result = check();
    EXPECT_EQ(result.memory.peak_bytes, 2 * Toy::size + plan_bytes);
    return result.status;
  };
  toy.description.traits["memory"] = "bounded";
  toy.description.max_device_bytes = 2 * Toy::size + mib + allowance;
  EXPECT_TRUE(status_with(allowance + 8 * mib, allowance + 9 * mib).passed());
  EXPECT_THAT(status_with(allowance + 8 * mib, allowance + 9 * mib + 1),
              IsStatus(Outcome::failed, "peak_over_bound is 1 "));
  EXPECT_THAT(status_with(allowance / 2, allowance + mib + 1), IsStatus(Outcome::failed, "peak_over_bound is 1 "));
}

TEST_F(AnyGpu, FiguresOfTheFirstCaseAreThoseOfLaterOnes) {
  Block once;
  std::vector<Block> leaks;
  toy.on_plan = [&] {
    if (!once) once = allocate(11 * mib);
    leaks.push_back(allocate(mib));
  };
  for (const auto process_bytes : {11 * mib, 0 * mib}) {
    const auto memory = check().memory;
    EXPECT_EQ(memory.process_bytes, process_bytes);
    EXPECT_EQ(memory.leaked_bytes, mib);
    EXPECT_EQ(memory.held_bytes, 2 * Toy::size + mib);
    EXPECT_EQ(memory.peak_bytes, 2 * Toy::size + mib);
  }
}

TEST_F(FakeGpu, HostCaseHasNoDeviceFigures) {
  toy.description.on_gpu = false;
  const auto result = check();
  EXPECT_TRUE(result.status.passed());
  EXPECT_EQ(result.memory.data_bytes, std::nullopt);
  EXPECT_EQ(result.memory.peak_bytes, std::nullopt);
}

TEST_F(AnyGpu, FailedAllocationThatTheGpuCannotHoldIsASkip) {
  toy.on_plan = [&] { allocate(device().capacity_bytes() + mib); };
  const auto status = check().status;
  EXPECT_THAT(status, IsStatus(Outcome::skipped, "bytes) on the GPU"));
  EXPECT_EQ(status.cause, Cause::too_large);
}

TEST_F(AnyGpu, BufferThatTheGpuCannotHoldIsASkip) {
  toy.scratch_bytes = device().capacity_bytes() + mib;
  EXPECT_EQ(check().status.cause, Cause::too_large);
}

TEST_F(FakeGpu, OutOfMemoryBecauseOfOtherJobsIsBusy) {
  gpu().state.others_bytes = 800 * mib;
  toy.on_plan = [&] { allocate(500 * mib); };
  EXPECT_EQ(check().status.cause, Cause::busy);
}

TEST_F(FakeGpu, OutOfMemoryForWhatShouldFitIsAnError) {
  const auto leaked_earlier = allocate(800 * mib);
  toy.on_plan = [&] { allocate(500 * mib); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "out of memory"));
}

TEST_F(FakeGpu, OutOfMemoryThatTheMeterMissedIsAnErrorThatMayBeRetried) {
  toy.on_plan = [] { throw GpuOutOfMemory("no room"); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "no room"));
  EXPECT_EQ(check().out_of_memory, true);
}

TEST_F(FakeGpu, ErrorSaysWhetherMemoryRanOut) {
  const auto held = allocate(800 * mib);
  toy.on_plan = [&] { allocate(500 * mib); };
  EXPECT_EQ(check().out_of_memory, true);
  gpu().faults_while = "the case, after running out of memory,";
  EXPECT_EQ(check().out_of_memory, std::nullopt);
  gpu().faults_while.clear();
  toy.description.max_device_bytes = toy.description.host_bytes = mib;
  EXPECT_EQ(check().out_of_memory, std::nullopt);
  toy.on_plan = [] { allocate_host_block(mib * mib * mib); };
  EXPECT_EQ(check().out_of_memory, std::nullopt);
  toy.description.max_device_bytes = 0;
  toy.on_plan = [&] { EXPECT_THROW(allocate(500 * mib), Error); };
  toy.on_launch = [] { throw Error("launch failed"); };
  EXPECT_EQ(check().out_of_memory, std::nullopt);
}

TEST_F(FakeGpu, OutOfMemoryThatTheLibraryRecoveredFromExcusesNothing) {
  toy.on_plan = [&] { EXPECT_THROW(allocate(2048 * mib), Error); };
  toy.on_launch = [] { throw Error("launch failed"); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "launch failed"));
}

TEST_F(FakeGpu, OutOfMemoryInAnEarlierStepExcusesNoErrorWhileVerifying) {
  toy.on_launch = [&] { EXPECT_THROW(allocate(2048 * mib), Error); };
  toy.on_verify = [](Verification& /*result*/) { throw Error("fault"); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "fault"));
}

TEST_F(FakeGpu, AbsurdRequestOfASmallCaseIsAnError) {
  toy.description.max_device_bytes = mib;
  toy.on_plan = [&] { allocate(2048 * mib); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "out of memory"));
}

TEST_F(FakeGpu, LackOfRoomForALargeCusolverHandleIsASkip) {
  toy.description.max_device_bytes = mib;
  toy.description.libraries = {"cusolver"};
  toy.on_plan = [&] { allocate(1025 * mib); };
  EXPECT_EQ(check().status.cause, Cause::too_large);
  toy.on_plan = [&] { allocate(2048 * mib); };
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "out of memory"));
}

TEST_F(FakeGpu, OutOfMemoryDoesNotHideAWrongResult) {
  toy.on_launch = [&] {
    if (toy.launches == 2) allocate(2048 * mib);
  };
  EXPECT_TRUE(check().status.bad());
}

TEST_F(FakeGpu, CaseThatCannotStartIsSkippedUntouched) {
  const auto cause_with = [&](Description description) {
    toy.description = std::move(description);
    return check().status.cause;
  };
  EXPECT_EQ(cause_with({.unsupported = "documented"}), Cause::unsupported);
  EXPECT_EQ(cause_with({.min_device_bytes = 1024 * mib}), Cause::too_large);
  EXPECT_EQ(cause_with({.host_bytes = mib * mib * 1024}), Cause::too_large);
  gpu().state = {.other_processes = 1, .others_bytes = 500 * mib};
  EXPECT_EQ(cause_with({.whole_card = true}), Cause::busy);
  EXPECT_EQ(cause_with({.max_device_bytes = 500 * mib}), Cause::busy);
  EXPECT_EQ(toy.input, nullptr);
  EXPECT_EQ(cause_with({.max_device_bytes = 100 * mib}), Cause::none);
}

TEST(NoGpu, GpuCaseIsSkippedWithTheCause) {
  WorkerContext context([] { return Gpu{.info = {.state = GpuState::absent, .problem = "none here"}}; });
  EXPECT_THAT(check_case(context, {}).status, IsStatus(Outcome::skipped, "none here"));
}

TEST(Seeds, NeverChange) { EXPECT_EQ(seed_of("a", 1), random_bits(0xaf63dc4c8601ec8cU, 1)); }

}  // namespace
}  // namespace gpuqual
