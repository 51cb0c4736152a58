#include "tests/runner/expect.hpp"

// End-to-end tests with a plugin whose `verify` overlooks NaN, because it takes `std::max` of the errors.
namespace gpuqual::test {
namespace {

TEST(BlindPlugin, KernelThatWritesNothingFails) {
  EXPECT_TRUE(exits(Sandbox().run("--rounds 1 test.blind/none"), 1,
                    "left 800 bytes of the buffer \"output\" unwritten, the first at offset 0 "
                    "(declare padding with Buffer::declare_padding)"));
}

TEST(BlindPlugin, MissedElementFailsUnlessItIsDeclaredAsPadding) {
  EXPECT_TRUE(exits(Sandbox().run("--rounds 1 test.blind/most"), 1, "the first at offset 792"));
  EXPECT_TRUE(exits(Sandbox().run("--rounds 1 test.blind/most/padded test.blind/all"), 0, "PASS"));
}

TEST(BlindPlugin, KernelThatStopsWritingWhileItIsTimedFails) {
  EXPECT_TRUE(exits(Sandbox().run("--check-only test.blind/all/tires"), 0, "PASS"));
  EXPECT_TRUE(exits(Sandbox().run("--rounds 1 test.blind/all/tires"), 1, "unwritten, the first at offset 0"));
}

}  // namespace
}  // namespace gpuqual::test
