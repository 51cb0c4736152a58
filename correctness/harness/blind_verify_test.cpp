#include "correctness/harness/toy.hpp"

namespace gpuqual {
namespace {

class PluginCase : public AnyCard {
 protected:
  PluginCase() { toy.description.family = "acme.toy"; }

  void copy_only(std::size_t bytes) const {
    const auto input = Toy::contents(*toy.input);
    toy.output->write(0, std::span(input).first(bytes));
  }
  /// Makes `verify` judge the first `bytes` alone, by whether they were written.
  void verify_only(std::size_t bytes) {
    toy.on_verify = [this, bytes](Verification& result) {
      const auto output = Toy::contents(*toy.output);
      result.checks.front().value =
          static_cast<double>(std::ranges::count(std::span(output).first(bytes), std::byte{0xff}));
    };
  }
};

TEST_F(PluginCase, MissedElementThatVerifyOverlooksFails) {
  verify_only(0);
  for (const std::size_t written : {0U, 996U}) {
    toy.on_launch = [&] { copy_only(written); };
    EXPECT_THAT(check().status, IsStatus(Outcome::failed,
                                         "byte " + std::to_string(written) + " of the buffer \"out\" looks unwritten"));
  }
}

TEST_F(PluginCase, ElementThatOnlyOneExecutionMissesIsChargedToIt) {
  verify_only(0);
  for (const int faulty : {1, 2}) {
    toy.launches = 0;
    toy.on_launch = [&] { copy_only(toy.launches == faulty ? 500 : Toy::size); };
    EXPECT_THAT(check().status, IsStatus(Outcome::failed, "blind_verify is 1 against a limit of 0 in execution " +
                                                              std::to_string(faulty)));
  }
}

TEST_F(PluginCase, PaddingBesideAVerifyThatSeesPasses) {
  verify_only(500);
  toy.on_launch = [&] { copy_only(500); };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  EXPECT_EQ(toy.verifications, 3);
}

TEST_F(PluginCase, VerifyThatThrowsAtAnUnwrittenOutputIsNotBlind) {
  toy.on_launch = [&] { copy_only(500); };
  toy.on_verify = [&](Verification& result) {
    if (Toy::contents(*toy.output).front() == std::byte{0xff}) throw Error("no output");
    result.checks.front().value = 0;
  };
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
}

TEST_F(PluginCase, VerifyFollowsOnlyLaunchesIfAllWasWrittenOrTheCaseHasFailed) {
  EXPECT_THAT(check().status, IsStatus(Outcome::passed, ""));
  toy.on_launch = [&] { copy_only(500); };
  EXPECT_THAT(check().status, IsStatus(Outcome::failed, "wrong is 1"));
  EXPECT_EQ(toy.verifications, toy.launches);
}

}  // namespace
}  // namespace gpuqual
