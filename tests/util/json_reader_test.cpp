#include "util/json_reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <optional>
#include <random>
#include <vector>

#include "tests/support/usage_error.hpp"

namespace gpuqual {
namespace {

using Json = nlohmann::json;
using Kind = JsonReader::Kind;
using test::usage_error_of;
using testing::HasSubstr;

Json read_value(JsonReader& reader) {
  const auto kind = reader.peek();
  if (reader.take_null()) return nullptr;
  if (kind == Kind::boolean) return reader.boolean();
  if (kind == Kind::number) return reader.number();
  if (kind == Kind::string) return std::string(reader.string());
  if (kind == Kind::array) {
    auto array = Json::array();
    for (bool more = reader.open_array(); more; more = reader.next_item()) array.push_back(read_value(reader));
    return array;
  }
  auto object = Json::object();
  for (bool more = reader.open_object(); more; more = reader.next_member()) {
    const std::string key(reader.key());
    object[key] = read_value(reader);
  }
  return object;
}

/// Returns the error message, if any. The text is copied to an allocation of its exact size, so that a sanitizer
/// detects a read past its end.
std::string error_reading(std::string_view text, const auto& action) {
  const std::vector<char> bytes(text.begin(), text.end());
  return usage_error_of([&] {
    JsonReader reader(std::string_view(bytes.data(), bytes.size()));
    action(reader);
    reader.finish();
  });
}

std::string error_skipping(std::string_view text) {
  return error_reading(text, [](JsonReader& reader) { reader.skip(); });
}

class Documents {
 public:
  std::string value(int depth = 0) {
    const auto kind = below(depth < 4 ? 6 : 4);
    if (kind == 0) return blank() + one_of({"null", "true", "false"}) + blank();
    if (kind == 1) return blank() + string() + blank();
    if (kind < 4) return blank() + number() + blank();
    std::string inside = blank();
    for (auto left = below(5); left > 0; --left) {
      if (kind == 5) inside += string() + blank() + ":";
      inside += value(depth + 1) + (left > 1 ? "," + blank() : "");
    }
    return kind == 5 ? "{" + inside + "}" : "[" + inside + "]";
  }

  /// Never adds a zero byte, which nlohmann takes for the end of the text.
  std::string mutated(std::string text) {
    constexpr std::string_view likely = "\"\\{}[],:.-+eEu0189dD/ \x1f\x7f\x80\xbf\xc0\xe0\xed\xf4\xf5";
    const auto at = below(text.size());
    const auto byte = below(3) == 0 ? static_cast<char>(1 + below(255)) : likely[below(likely.size())];
    const auto change = below(4);
    if (change == 0) return text.substr(0, at);
    if (change == 1) return text.erase(at, 1);
    return text.replace(at, change - 2, 1, byte);
  }

 private:
  std::size_t below(std::size_t count) { return random_() % count; }
  std::string one_of(std::initializer_list<const char*> choices) { return choices.begin()[below(choices.size())]; }
  std::string blank() { return one_of({"", "", "", "", " ", "\t", "\r\n "}); }

  std::string number() {
    const auto any = std::bit_cast<double>(random_());
    if (below(2) == 0 && std::isfinite(any)) return fmt::format("{}", any);
    auto text = one_of({"", "-"});
    const auto shift = below(64);
    text += std::to_string(random_() >> shift);
    text += one_of({"", "", ".0", ".7077440023422241", ".000000000000000000000000000001"});
    return text + one_of({"", "", "", "e0", "E+12", "e-07", "e-330", "e-999"});
  }

  std::string string() {
    std::string text = "\"";
    for (auto left = below(6); left > 0; --left) {
      text += below(4) == 0 ? fmt::format("\\u{:04x}", below(0xd800))
                            : one_of({"a", "fft/c2c/f32/1024", " !#[]~\x7f", R"(\"\\\/)", R"(\b\f\n\r\t)", "\\u0000",
                                      R"(\u007F\u0080\u07ff\u0800\uFFFF)", "\\ud800\\udc00", "\\uDBFF\\uDFFF", "\u0080",
                                      "\u07ff", "\u0800", "\ud7ff", "\ue000", "\U00010000", "\U0010ffff"});
    }
    return text + '"';
  }

  std::mt19937_64 random_{1};
};

testing::AssertionResult agrees_with_nlohmann(const std::string& text) {
  const auto expected = Json::parse(text, nullptr, false);
  Json read;
  const auto refusal = error_reading(text, [&](JsonReader& reader) { read = read_value(reader); });
  // A number that is skipped is not converted, so its size does not matter.
  const bool overflows = refusal.find("range of a double") != std::string::npos;
  const bool same = expected.is_discarded() ? !refusal.empty() : refusal.empty() && read == expected;
  if (same && (overflows || error_skipping(text).empty() == refusal.empty())) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << testing::PrintToString(text) << ": " << refusal;
}

TEST(JsonReader, AgreesWithNlohmannOnDocumentsAndTheirMutations) {
  Documents documents;
  for (int count = 0; count < 2000; ++count) {
    const auto text = documents.value();
    ASSERT_EQ(error_skipping(text), "") << text;
    ASSERT_TRUE(agrees_with_nlohmann(text));
    for (int mutation = 0; mutation < 10; ++mutation) ASSERT_TRUE(agrees_with_nlohmann(documents.mutated(text)));
  }
}

TEST(JsonReader, AgreesWithNlohmannOnEveryByteAtEveryPlaceInAWord) {
  for (int byte = 1; byte < 256; ++byte) {
    for (std::size_t at = 1; at < 12; ++at) {
      for (std::string text : {"\"abcdefghijk\"", "123456789012"}) {
        text[at] = static_cast<char>(byte);
        ASSERT_TRUE(agrees_with_nlohmann(text));
      }
    }
  }
}

TEST(JsonReader, ZeroByteIsNotTheEnd) { EXPECT_NE(error_skipping(std::string("{}\0", 3)), ""); }

TEST(JsonReader, DeepNestingIsRefusedWithoutOverflowingTheStack) {
  constexpr std::size_t most = JsonReader::max_depth;
  EXPECT_EQ(error_skipping(std::string(most, '[') + std::string(most, ']')), "");
  EXPECT_THAT(error_skipping(std::string(1'000'000, '[')), HasSubstr("nested"));
}

template <class T>
std::optional<T> integer_in(std::string_view text) {
  std::optional<T> value;
  error_reading(text, [&](JsonReader& reader) { value = reader.integer<T>(); });
  return value;
}

TEST(JsonReader, IntegerIsExactOrRefused) {
  EXPECT_EQ(integer_in<std::uint64_t>("18446744073709551615"), std::numeric_limits<std::uint64_t>::max());
  EXPECT_EQ(integer_in<std::uint64_t>("1e+17"), 100'000'000'000'000'000U);
  EXPECT_EQ(integer_in<int>("-2147483648.0"), std::numeric_limits<int>::min());
  for (const char* text : {"18446744073709551616", "1.8446744073709552e19", "-1", "0.5", "1e999", "true", "\"1\""}) {
    EXPECT_EQ(integer_in<std::uint64_t>(text), std::nullopt) << text;
  }
  EXPECT_EQ(integer_in<int>("2147483648"), std::nullopt);
}

TEST(JsonReader, ErrorSaysWhatWasExpectedAndWhere) {
  EXPECT_EQ(error_skipping(R"({"a" 1})"), "':' was expected at column 6");
  EXPECT_EQ(error_skipping("[1,"), "the line ends where a value was expected");
}

}  // namespace
}  // namespace gpuqual
