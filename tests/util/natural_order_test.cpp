#include "util/text.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

TEST(NaturalOrder, ReadsDigitsAsNumbersOfAnyLength) {
  const std::vector<std::string> ordered{
      "",  "9.2",  "10",      "10.1",  "580.65.06", "580.178.04", "99999999999999999999998", "99999999999999999999999",
      "a", "a/64", "a/64x64", "a/512", "b"};
  for (std::size_t i = 0; i < ordered.size(); ++i) {
    for (std::size_t j = 0; j < ordered.size(); ++j)
      EXPECT_TRUE(natural_order(ordered[i], ordered[j]) == (i <=> j)) << ordered[i] << " and " << ordered[j];
  }
}

TEST(NaturalOrder, TellsTwoSpellingsOfANumberApart) {
  EXPECT_NE(NaturalLess()("1.04", "1.4"), NaturalLess()("1.4", "1.04"));
}

}  // namespace
}  // namespace gpuqual
