#include "util/suggestion.hpp"

#include <gtest/gtest.h>

#include "tests/support/scratch.hpp"

namespace gpuqual {
namespace {

TEST(Suggestion, EditDistanceCountsASwapAsOneEdit) {
  EXPECT_EQ(edit_distance("", ""), 0);
  EXPECT_EQ(edit_distance("", "abc"), 3);
  EXPECT_EQ(edit_distance("kitten", "sitting"), 3);
  EXPECT_EQ(edit_distance("comapre", "compare"), 1);
}

TEST(Suggestion, OnlyTheClosestNamesAreOffered) {
  const std::vector<std::string> names{"compare", "completion", "run", "--rounds", "--max-rounds"};
  EXPECT_EQ(did_you_mean("comapre", names), " Did you mean compare?");
  EXPECT_EQ(did_you_mean("RUN", names), " Did you mean run?");
  EXPECT_EQ(did_you_mean("-rounds", names), " Did you mean --rounds?");
  EXPECT_EQ(did_you_mean("comp", names), " Did you mean compare or completion?");
}

TEST(Suggestion, NothingIsOfferedForAWordThatIsFarFromAllNamesOrCloseToMany) {
  for (const auto& typed : std::vector<std::string>{"", "-", "x", "benchmark", "f", std::string(1'000'000, 'r')})
    EXPECT_EQ(did_you_mean(typed, {"run", "ab", "fit"}), "");
  EXPECT_EQ(did_you_mean("n5", {"n1", "n2", "n3", "n4"}), "");
}

TEST(Suggestion, AMistypedPathIsComparedWithTheFilesBesideIt) {
  test::Scratch scratch;
  scratch.write("sizes.txt", "64\n");
  const auto question = " Did you mean " + (scratch.path() / "sizes.txt").string() + "?";
  EXPECT_EQ(did_you_mean_name_or_file(scratch.path() / "szies.txt", {}), question);
  EXPECT_EQ(did_you_mean_name_or_file(scratch.path() / "sizes", {"size"}), question);
  EXPECT_EQ(did_you_mean_name_or_file(scratch.path() / "gone/sizes.txt", {}), "");
}

}  // namespace
}  // namespace gpuqual
