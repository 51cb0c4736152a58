#include <algorithm>
#include <cmath>

#include "tests/harness/toy.hpp"

namespace gpuqual {
namespace {

constexpr std::byte ones{0xff};

/// A plugin whose `verify` passes anything. The parameter says whether it runs on the GPU.
class Unwritten : public AnyGpu, public testing::WithParamInterface<bool> {
 protected:
  Unwritten() {
    toy.description.family = "acme.toy";
    toy.description.on_gpu = GetParam();
    toy.description.host_driven = true;
    toy.on_verify = [this](Verification& result) {
      result.checks.front().value = 0;
      while_verifying();
    };
  }

  static Place place() { return GetParam() ? Place::device : Place::host; }

  void write(std::size_t begin, std::size_t end, std::byte value = std::byte{1}) const {
    toy.output->write(begin, std::vector(end - begin, value));
  }
  void declare_while_planning(const Buffer::Padding& padding) {
    toy.on_plan = [this, padding] { toy.output->declare_padding(padding); };
  }

  void expect_pass() {
    EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
    EXPECT_THAT(time().status, IsStatus(Outcome::passed, ""));
  }
  void expect_unwritten(const std::string& bytes, std::size_t offset, const std::string& buffer = "out") {
    const auto words = "left " + bytes + " of the buffer \"" + buffer + "\" unwritten, the first at offset " +
                       std::to_string(offset) + " (declare padding with Buffer::declare_padding)";
    EXPECT_THAT(check().status, IsStatus(Outcome::failed, words));
    EXPECT_THAT(time().status, IsStatus(Outcome::failed, words));
  }

  std::function<void()> while_verifying = [] {};
};

INSTANTIATE_TEST_SUITE_P(OnHostAndGpu, Unwritten, testing::Bool());

TEST_P(Unwritten, LaunchThatWritesNothingFails) {
  toy.on_launch = [] {};
  expect_unwritten("1001 bytes", 0);
}

TEST_P(Unwritten, OneMissedByteFailsWhereverItLies) {
  for (const std::size_t missed : {0U, 63U, 64U, 501U, 1000U}) {
    toy.on_launch = [&] {
      write(0, missed, ones);
      write(missed + 1, Toy::size);
    };
    expect_unwritten("1 byte", missed);
  }
}

TEST_P(Unwritten, MissedTailFailsEvenIfVerifyOverwritesIt) {
  toy.on_launch = [&] { write(0, 900); };
  while_verifying = [&] { write(0, Toy::size); };
  expect_unwritten("101 bytes", 900);
}

TEST_P(Unwritten, MissedByteFarIntoALargeSecondOutputFails) {
  constexpr std::size_t size = 17 * mib;
  Buffer* large = nullptr;
  toy.on_allocate = [&] { large = &toy.buffers->add("large", Role::output, place(), size); };
  const std::vector<std::byte> zeros(size - 3);
  toy.on_launch = [&] {
    toy.copy();
    large->write(0, zeros);
  };
  EXPECT_THAT(check().status,
              IsStatus(Outcome::failed, "3 bytes of the buffer \"large\" unwritten, the first at offset 17825789"));
}

TEST_P(Unwritten, MissThatDependsOnTheDataIsChargedToItsExecution) {
  toy.on_launch = [&] { write(0, toy.seeds.back() == seed_of("toy/1", 2) ? 500 : Toy::size); };
  EXPECT_THAT(check().status,
              IsStatus(Outcome::failed, "unwritten_bytes is 501 against a tolerance of 0 in execution 2"));
}

TEST_P(Unwritten, OneIdleLaunchAmongCorrectOnesFails) {
  toy.on_launch = [&] {
    if (toy.launches != 2) toy.copy();
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "in execution 2, the launch left 1001 bytes"));
}

TEST_P(Unwritten, OneLaunchThatStopsHalfWayAmongCorrectOnesFails) {
  toy.on_launch = [&] { write(0, toy.launches == 2 ? 512 : Toy::size); };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "in execution 2, the launch left 448 bytes"));
}

TEST_P(Unwritten, RunOfOnesThatMovesFromLaunchToLaunchPasses) {
  toy.on_launch = [&] {
    const std::size_t begin = toy.launches % 2 == 0 ? 0 : 512;
    write(0, Toy::size);
    write(begin, begin + 256, ones);
  };
  expect_pass();
}

TEST_P(Unwritten, LaunchThatStopsWritingWhileTimedFails) {
  const auto digest = check().digest;
  toy.launches = 0;
  toy.on_launch = [&] {
    if (toy.launches < 3) toy.copy();
  };
  const auto result = time(digest);
  EXPECT_THAT(result.status, IsStatus(Outcome::failed, "unwritten_bytes"));
  EXPECT_THAT(result.samples_ms, testing::IsEmpty());
}

TEST_P(Unwritten, OutputOfAllOnesPassesAndIsVerifiedOnlyOverTheUsualPoison) {
  bool usual_poison = false;
  toy.on_launch = [&] {
    usual_poison = Toy::contents(*toy.output).front() == ones;
    write(0, Toy::size, ones);
  };
  while_verifying = [&] { EXPECT_TRUE(usual_poison); };
  expect_pass();
}

TEST_P(Unwritten, OutputThatIsRandomInEveryLaunchPasses) {
  // About 16 of these bytes match both of the first two poisons by chance.
  std::vector<std::uint64_t> words(mib / sizeof(std::uint64_t));
  Buffer* noisy = nullptr;
  toy.on_allocate = [&] { noisy = &toy.buffers->add("noisy", Role::output, place(), mib); };
  toy.on_launch = [&] {
    toy.copy();
    const auto seed = random_bits(1, static_cast<std::uint64_t>(toy.launches));
    for (std::size_t index = 0; index < words.size(); ++index) words[index] = random_bits(seed, index);
    noisy->write(0, std::as_bytes(std::span(words)));
  };
  expect_pass();
}

TEST_P(Unwritten, OtherBuffersNeedNoWritingAndKeepTheUsualPoison) {
  std::vector<Buffer*> others;
  toy.on_allocate = [&] {
    others.clear();
    for (const auto role : {Role::scratch, Role::in_out, Role::consumed_input, Role::input}) {
      others.push_back(&toy.buffers->add("other", role, place(), Toy::size));
    }
  };
  toy.on_launch = [&] {
    for (const auto* other : others) EXPECT_THAT(Toy::contents(*other), testing::Each(ones));
    write(0, Toy::size, ones);
  };
  expect_pass();
}

TEST_P(Unwritten, ConsumedInputIsFilledBeforeEveryLaunch) {
  toy.input_role = Role::consumed_input;
  toy.on_launch = [&] {
    EXPECT_THAT(Toy::contents(*toy.input), testing::Not(testing::Contains(ones)));
    write(0, Toy::size, ones);
    toy.input->write(0, std::vector(Toy::size, ones));
  };
  expect_pass();
}

TEST_P(Unwritten, OutputThatFillStartsCountsAsWritten) {
  toy.on_fill = [&] { write(0, Toy::size, ones); };
  toy.on_launch = [&] { write(10, 20); };
  expect_pass();
}

TEST_P(Unwritten, DeterministicLaunchOnlyEverFindsNanInItsOutput) {
  toy.on_launch = [&] {
    double first = 0;
    toy.output->read(0, std::as_writable_bytes(std::span(&first, 1)));
    EXPECT_TRUE(std::isnan(first));
    write(0, Toy::size, ones);
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  EXPECT_GT(toy.launches, 3);
}

TEST_P(Unwritten, DeclaredRangeExcusesOnlyItself) {
  toy.on_launch = [&] {
    write(0, 100);
    write(300, Toy::size);
  };
  declare_while_planning({.offset_bytes = 100, .size_bytes = 200});
  expect_pass();
  declare_while_planning({.offset_bytes = 100, .size_bytes = 199});
  expect_unwritten("1 byte", 299);
  declare_while_planning({.offset_bytes = 101});
  expect_unwritten("1 byte", 100);
}

TEST_P(Unwritten, PitchedPaddingRepeatsToTheEndOrAsOftenAsItSays) {
  toy.on_launch = [&] {
    for (std::size_t row = 0; row < Toy::size; row += 128) write(row, row + 100);
  };
  declare_while_planning({.offset_bytes = 100, .size_bytes = 28, .pitch_bytes = 128});
  expect_pass();
  declare_while_planning({.offset_bytes = 100, .size_bytes = 28, .pitch_bytes = 128, .count = 7});
  expect_unwritten("5 bytes", 996);
}

TEST_P(Unwritten, PaddingThatVerifyDeclaresHoldsForThatExecutionAlone) {
  const auto length = [&] { return toy.seeds.back() == seed_of("toy/1", 1) ? 200U : 600U; };
  while_verifying = [&] { toy.output->declare_padding({.offset_bytes = length()}); };
  toy.on_launch = [&] { write(0, length()); };
  expect_pass();
  toy.on_launch = [&] { write(0, 200); };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "in execution 2, the launch left 400 bytes"));
}

TEST_P(Unwritten, PaddingThatMakesNoSenseIsAnError) {
  declare_while_planning({.offset_bytes = Toy::size + 1});
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "offset 1002 lies outside the buffer \"out\""));
  declare_while_planning({.offset_bytes = 12, .pitch_bytes = 16});
  EXPECT_THAT(check().status, IsStatus(Outcome::error, "Set size_bytes to at most the pitch, 16."));
}

}  // namespace
}  // namespace gpuqual
