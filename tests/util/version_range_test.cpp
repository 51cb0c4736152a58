#include "util/version_range.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

TEST(VersionRange, ComparesNumbersAndIncludesVersionsThatStartWithAnEnd) {
  const auto range = read_version_range("11.9 to 12.4.1");
  for (const auto* in : {"11.9", "11.9.0.1", "11.10.0", "12.0.0", "12.4.1", "12.4.1.99"}) {
    EXPECT_TRUE(range.holds(in)) << in;
  }
  for (const auto* out : {"11.8.99", "12.4.2", "12.4.10", "12.10.0", "13.0.0", "11", "12", "12.4", "", "12.0-rc"}) {
    EXPECT_FALSE(range.holds(out)) << out;
  }
  EXPECT_FALSE(VersionRange().holds("12.0.0"));
}

}  // namespace
}  // namespace gpuqual
