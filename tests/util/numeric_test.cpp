#include "util/numeric.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

TEST(Median, IsTheMiddleOrTheMeanOfTheMiddleTwo) {
  EXPECT_EQ(median({9, 1, 2}), 2.0);
  EXPECT_EQ(median({9, 1, 2, 3}), 2.5);
  EXPECT_FALSE(median({}).has_value());
}

TEST(Primes, SmoothNumbersAreJustThoseWithSmallFactors) {
  for (const std::uint64_t factor : {2, 7, 13}) {
    std::vector<std::uint64_t> expected;
    for (std::uint64_t number = 1; number <= 5000; ++number) {
      if (largest_prime_factor_of(number) <= factor) expected.push_back(number);
    }
    EXPECT_EQ(smooth_numbers(factor, 5000), expected);
  }
  EXPECT_EQ(next_smooth(2048, 2), 2048U);
  EXPECT_EQ(next_smooth(2049, 2), 4096U);
  EXPECT_EQ(next_smooth(2049, 7), 2058U);
}

}  // namespace
}  // namespace gpuqual
