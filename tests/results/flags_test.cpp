#include "results/flags.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

using testing::ElementsAre;

TEST(Flags, AUnitThatTheShellSplitOffIsJoinedAgain) {
  EXPECT_THAT(with_units_joined({"--memory", "2", "GiB", "64"}), ElementsAre("--memory", "2 GiB", "64"));
  EXPECT_THAT(with_units_joined({"--memory=2", "gb"}), ElementsAre("--memory=2 gb"));
  EXPECT_THAT(with_units_joined({"-o", "b", "--memory", "2G", "64"}), ElementsAre("-o", "b", "--memory", "2G", "64"));
}

}  // namespace
}  // namespace gpuqual
