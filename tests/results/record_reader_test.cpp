#include "results/record_reader.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/record.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

using namespace std::string_literals;
using test::usage_error_of;
using testing::HasSubstr;

std::string kept(const std::string& line, Keep keep) { return encode(decode_entry(line, keep).value()); }

/// Builds a result line with the outcome and the type last, which is not where gpuqual writes them.
std::string result_line(std::string_view type, std::string_view outcome, std::string_view members) {
  return fmt::format(R"({{{},"conditions":{{"sm_clock_mhz":7}},"digest":"ff","outcome":"{}","type":"{}"}})", members,
                     outcome, type);
}

constexpr std::string_view details =
    R"("checks":[{"metric":"l2"}],"samples_ms":[4,1,9,2],"observations":{"reference":"FFTW"})";

TEST(KeepFigures, PassedRoundKeepsItsMedianAndLosesItsChecks) {
  EXPECT_EQ(kept(result_line("timing", "passed", details), Keep::figures),
            kept(result_line("timing", "passed", R"("samples_ms":[3])"), Keep::everything));
}

TEST(KeepFigures, PassedCheckLosesOnlyItsObservations) {
  EXPECT_EQ(kept(result_line("check", "passed", details), Keep::figures),
            kept(result_line("check", "passed", R"("checks":[{"metric":"l2"}])"), Keep::everything));
}

TEST(KeepFigures, ResultThatDidNotPassLosesNothing) {
  for (const char* type : {"check", "timing"}) {
    for (const char* outcome : {"failed", "error", "skipped", "known"}) {
      const auto line = result_line(type, outcome, details);
      EXPECT_EQ(kept(line, Keep::figures), kept(line, Keep::everything));
    }
  }
}

TEST(KeepFigures, SamplesThatCannotBeTimesAreNotHiddenInAMedian) {
  for (const char* samples : {"", "1,2,-1", R"(1,2,"nan")", R"(1,2,"inf")"}) {
    const auto line = result_line("timing", "passed", fmt::format(R"("samples_ms":[{}])", samples));
    EXPECT_EQ(kept(line, Keep::figures), kept(line, Keep::everything));
  }
}

TEST(KeepFigures, WhatIsDroppedMustStillBeJson) {
  EXPECT_NE(usage_error_of([] { kept(result_line("timing", "passed", R"("checks":[1,])"), Keep::figures); }), "");
  EXPECT_NE(usage_error_of([] { kept(R"({"type":"new",})", Keep::figures); }), "");
}

TEST(JsonLines, OrderWhitespaceEscapesAndNullsDoNotChangeALine) {
  EXPECT_EQ(kept(R"( { "t\u0069me" : "\ud83d\ude00" , "machine" : null , "type" : "\u0065nd" } )", Keep::everything),
            encode(Entry(Finished{"\U0001f600"})));
  EXPECT_EQ(decode_header(R"({"settings":null,"started":"noon","format":1})").started, "noon");
}

class RecordReader : public testing::Test {
 protected:
  /// Many blocks of numbered incidents, some of them longer than a block.
  static std::string incidents(int first, int last) {
    std::string text;
    for (int number = first; number <= last; ++number) {
      const std::size_t blanks = number % 1000 == 0 ? 600'000 : 500;
      text += encode(Entry(Incident{std::to_string(number)})) + std::string(blanks, ' ') + "\n";
    }
    return text;
  }

  std::string refusal(const std::string& bytes) {
    scratch.write(record_name, bytes);
    return usage_error_of([&] { read_run(file, Keep::figures); });
  }

  test::Scratch scratch;
  std::filesystem::path file = scratch / record_name;
  std::string header = encode(RunHeader{.started = std::string(600'000, 'x')}) + "\n";
};

TEST_F(RecordReader, AppliesManyBlocksInOrderUpToATruncatedLine) {
  const auto whole = header + incidents(0, 4999);
  scratch.write(record_name, whole + R"({"type":"inci)");
  const auto contents = read_record(file, Keep::everything);
  EXPECT_TRUE(contents.truncated);
  EXPECT_EQ(contents.whole_bytes, whole.size());
  const auto& reasons = contents.run.value().incidents();
  ASSERT_EQ(reasons.size(), 5000U);
  for (std::size_t index = 0; index < reasons.size(); ++index) ASSERT_EQ(reasons[index], std::to_string(index));
}

TEST_F(RecordReader, FileMayEndExactlyWhereABlockDoes) {
  for (const char* ending : {"\n", " "}) {
    auto bytes = header + encode(Entry(Finished{}));
    bytes.resize((std::size_t{1} << 20U) - 1, ' ');
    scratch.write(record_name, bytes + ending);
    EXPECT_TRUE(read_run(file).finished());
  }
}

TEST_F(RecordReader, ReportsTheFirstDamagedLineOfMany) {
  const auto before = header + incidents(2, 2499);
  const auto after = incidents(2501, 3100) + "]\n" + incidents(3102, 5000);
  EXPECT_THAT(refusal(before + "{\n" + after), HasSubstr("results.jsonl:2500: "));
  EXPECT_THAT(refusal(before + R"({"type":"check","id":"z"})" + "\n]\n" + after), HasSubstr(":2500: \"z\" is not"));
}

TEST_F(RecordReader, ErrorSaysWhatKindOfFileWasGivenInsteadOfARecord) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "it is empty"},
      {"\ufeff{\"format\":1,\"sta", "its first line is cut short"},
      {"\177ELF\2\1\1\0\0\n"s, "binary"},
      {std::string(1'000'000, '\0'), "binary"},
      {"\x1f\x8b\x08", "gzip"},
      {"\xff\xfe{\0"s, "UTF-16"},
      {"id,outcome\na,passed\n", "CSV"},
      {"{\n  \"context\": {},\n  \"benchmarks\": []\n}\n", "Google Benchmark"},
      {R"({"benchmarks":[],"context":{}})", "Google Benchmark"},
      {"{\n  \"format\": 1\n}\n", "several lines"},
      {std::string(1'000'000, 'a'), "no JSON object"},
      {R"({"a":")" + std::string(1'000'000, 'a'), "one long line"},
      {R"({"cases":{"new":1},"format":2})", "it has format 2"}};
  for (const auto& [bytes, cause] : files) EXPECT_THAT(refusal(bytes), HasSubstr(cause));
}

TEST_F(RecordReader, MissingRecordIsDistinguishedFromAMissingDirectory) {
  EXPECT_THAT(usage_error_of([&] { read_run(scratch.path()); }), HasSubstr("the directory has no results.jsonl"));
  EXPECT_THAT(usage_error_of([&] { read_run(scratch / "absent"); }), HasSubstr("No such file"));
}

}  // namespace
}  // namespace gpuqual
