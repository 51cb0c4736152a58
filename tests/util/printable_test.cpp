#include <gtest/gtest.h>

#include "util/text.hpp"

namespace gpuqual {
namespace {

TEST(Printable, ReplacesC1ControlsInUtf8AndAsSingleBytes) {
  EXPECT_EQ(printable("x\xc2\x9by"), "x\ufffd\ufffdy");
  EXPECT_EQ(printable("x\x9by"), "x\ufffdy");
}

TEST(Printable, ReplacesAnOverlongEncodingOfAControl) { EXPECT_EQ(printable("\xc0\x9b"), "\ufffd\ufffd"); }

TEST(Printable, KeepsCharactersWhoseLaterBytesHaveTheValuesOfC1Controls) {
  EXPECT_EQ(printable("\u011b \u2026 \U0001f600"), "\u011b \u2026 \U0001f600");
}

}  // namespace
}  // namespace gpuqual
