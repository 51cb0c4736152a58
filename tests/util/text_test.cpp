#include "util/text.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

using Strings = std::vector<std::string>;

TEST(Text, SplittingKeepsEmptyPieces) {
  EXPECT_EQ(split(",a,,b,", ','), (Strings{"", "a", "", "b", ""}));
  EXPECT_EQ(split("", ','), Strings{""});
}

TEST(Text, NumberIsDigitsAloneWithin64Bits) {
  EXPECT_EQ(parse_unsigned("18446744073709551615"), ~std::uint64_t{0});
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "1.0", "0x1", "18446744073709551616"}) {
    EXPECT_FALSE(parse_unsigned(text).has_value()) << text;
  }
}

TEST(Text, HelpersGiveWhatTheirNamesSay) {
  const std::vector<std::pair<std::string, std::string>> table{
      {std::string(trim(" \ta b\r\n")), "a b"},
      {std::string(trim(" ")), ""},
      {lower_case("Ab×"), "ab×"},
      {replace_all("aXaa", "a", "aa"), "aaXaaaa"},
      {format_bytes(1023), "1023 B"},
      {format_bytes(1536), "1.5 KiB"},
      {format_bytes(std::uint64_t{16} << 30U), "16.0 GiB"},
      {format_bytes(~std::uint64_t{0}), "16384.0 PiB"},
      {counted(0, "case") + ", " + counted(1, "case"), "0 cases, 1 case"},
      {shell_quote("fft/c2c/f32/8/batch=2"), "fft/c2c/f32/8/batch=2"},
      {shell_quote(""), "''"},
      {shell_quote("it's {a,b} $HOME"), R"('it'\''s {a,b} $HOME')"},
      {printable("a\x1b[0m\n\x7f×"), "a [0m  ×"},
      {abridged(std::string(120, 'a')), std::string(120, 'a')},
      {abridged(std::string(121, 'a')), std::string(120, 'a') + "..."},
      {abridged(std::string(119, 'a') + "×"), std::string(119, 'a') + "..."}};
  for (const auto& [found, expected] : table) EXPECT_EQ(found, expected);
}

TEST(Printable, ReplacesC1ControlsInUtf8AndAsSingleBytes) {
  EXPECT_EQ(printable("x\xc2\x9by"), "x\ufffd\ufffdy");
  EXPECT_EQ(printable("x\x9by"), "x\ufffdy");
}

TEST(Printable, ReplacesAnOverlongEncodingOfAControl) { EXPECT_EQ(printable("\xc0\x9b"), "\ufffd\ufffd"); }

TEST(Printable, KeepsCharactersWhoseLaterBytesHaveTheValuesOfC1Controls) {
  EXPECT_EQ(printable("\u011b \u2026 \U0001f600"), "\u011b \u2026 \U0001f600");
}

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
