#include <gmock/gmock.h>

#include <cmath>

#include "results/json_lines.hpp"
#include "results/known_issue_file.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr auto entry = R"([issue]
cases: lu/{2,1}
library: cublas
versions: 12.0 to 12.4.1
checks: nan, info
description: Loses a NaN.
source: acme/solver#7
)";

Description describe(const std::string& id) {
  if (id.starts_with("cpu/")) return {.id = id};
  if (!id.starts_with("lu/")) throw UsageError("no such family");
  return {.id = replace_all(id, "/batch=1", ""), .libraries = {"cublas"}};
}

KnownIssues issues_in(const std::string& text) { return read_known_issues({"list", text}, {}, describe); }

std::string stored(const KnownIssues& issues) { return encode(RunHeader{.known_issues = issues}); }

Check missed(const std::string& metric) { return {.metric = metric, .value = NAN}; }

Library cublas(const std::string& version, bool from_toolkit = false) {
  return {.name = "cublas", .version = version, .from_toolkit = from_toolkit};
}

WorkerResult judged(const std::string& text, const std::vector<Check>& checks, const std::vector<Library>& mapped) {
  WorkerResult result{.id = "lu/1", .status = judge(checks), .checks = checks};
  apply_known_issues(issues_in(text), mapped, result);
  return result;
}

TEST(KnownIssues, AnEntryIsReadWithCanonicalIdsAndRepeatedKeys) {
  const auto issues = issues_in(std::string("# a comment\n\n") + entry +
                                "cases: lu/2^4/batch=1\nchecks: l2\ndescription: Silently.\nsource: notes: 13.0\n");
  ASSERT_EQ(issues.size(), 1U);
  EXPECT_EQ(issues[0].origin, "list:3");
  EXPECT_THAT(issues[0].ids, ElementsAre("lu/1", "lu/16", "lu/2"));
  EXPECT_THAT(issues[0].checks, ElementsAre("nan", "info", "l2"));
  EXPECT_EQ(issues[0].description, "Loses a NaN. Silently.");
  EXPECT_EQ(issues[0].source, "acme/solver#7, notes: 13.0");
  EXPECT_EQ(stored(decode_header(stored(issues)).known_issues), stored(issues));
}

TEST(KnownIssues, AFileAddsToTheBuiltInOnesHoweverItWasSaved) {
  Scratch scratch;
  const auto typed = replace_all(replace_all(entry, "library: cublas", " Library :\tcuBLAS "), "\n", "\r\n");
  auto issues = read_known_issues({"list", entry}, {scratch.write("mine.txt", "\xef\xbb\xbf" + typed)}, describe);
  ASSERT_EQ(issues.size(), 2U);
  issues[1].origin = issues[0].origin;
  EXPECT_EQ(stored({issues[1]}), stored({issues[0]}));
}

TEST(KnownIssues, AMalformedEntryIsRefusedWithItsLine) {
  const std::vector<std::array<std::string, 3>> rows{
      {"[issue]\n", "", "list:1: an entry starts with"},
      {"[issue]", "[isue]", "list:1: \"[isue]\" is neither"},
      {"source: acme/solver#7", "", "list:1: this entry has no \"source:\""},
      {"lu/{2,1}", "lu/{2", "list:2: "},
      {"lu/{2,1}", "qr/1", "list:2: no such family"},
      {"lu/{2,1}", "{lu,cpu}/1", "list:2: cpu/1 does not test \"cublas\""},
      {"cublas", "cublass", "list:2: lu/2 does not test \"cublass\"; it tests cublas"},
      {"library: cublas", "library: cublas\nlibrary: cufft", "list:4: a second"},
      {"versions:", "version:", "list:4: "},
      {"12.0 to 12.4.1", "12.0 to", "list:4: "},
      {"12.0 to 12.4.1", "12.0-12.4", "list:4: "},
      {"12.0 to 12.4.1", "12.10 to 12.9", "list:4: \"12.10 to 12.9\" ends before"},
      {"checks:", "free: 12.4 and later\nchecks:", "list:5: 12.4 and later cannot be free"},
      {"checks:", "free: 11, soon\nchecks:", "list:5: "},
      {"nan, info", "", "list:5: \"checks:\" has no value"},
      {"nan, info", "nan info", "list:5: "},
      {"nan, info", "*", "list:5: "}};
  for (const auto& row : rows) {
    EXPECT_THAT(usage_error_of([&] { issues_in(replace_all(entry, row[0], row[1])); }), testing::StartsWith(row[2]));
  }
}

TEST(KnownIssues, AFailureWithTheListedSymptomIsKnownInEveryVersionThatIsNotFreeOfIt) {
  const auto listed = std::string(entry) + "free: 11, 13.0 and later\n";
  const Check fine{.metric = "l2", .limit = 1};
  const std::vector<std::tuple<std::vector<Check>, std::vector<Library>, Outcome, std::string>> rows{
      {{fine, missed("nan")}, {cublas("12.1.0")}, Outcome::known, "Loses a NaN. (source: acme/solver#7"},
      {{missed("info"), missed("nan")}, {cublas("12.1.0")}, Outcome::known, "info is nan"},
      {{missed("nan"), missed("guard_bytes")}, {cublas("12.1.0")}, Outcome::failed, "only nan, info may fail"},
      {{missed("nan")}, {cublas("12.5.0")}, Outcome::known, "cublas 12.5.0"},
      {{missed("nan")}, {cublas("10.2.0")}, Outcome::known, "cublas 10.2.0"},
      {{missed("nan")}, {cublas("11.3.0")}, Outcome::failed, "cublas 11.3.0 is recorded as free"},
      {{missed("nan")}, {cublas("14.1.0")}, Outcome::failed, "cublas 14.1.0 is recorded as free"},
      {{missed("nan")}, {cublas("")}, Outcome::known, "unknown version"},
      {{missed("nan")}, {{.name = "cufft", .version = "12.1.0"}}, Outcome::known, "unknown version"},
      {{missed("nan")}, {cublas("12.1.0"), cublas("13.0.0")}, Outcome::failed, "12.1.0 and 13.0.0"},
      {{missed("nan")}, {cublas("12.1.0"), cublas("13.0.0", true)}, Outcome::failed, "but cublas 13.0.0"},
      {{missed("nan")}, {cublas("13.0.0"), cublas("12.1.0", true)}, Outcome::known, "cublas 12.1.0"},
      {{fine}, {cublas("12.1.0")}, Outcome::passed, "fixed"}};
  for (const auto& [checks, mapped, outcome, words] : rows) {
    const auto result = judged(listed, checks, mapped);
    EXPECT_EQ(result.status.outcome, outcome) << words;
    EXPECT_THAT(result.status.reason, HasSubstr(words));
    EXPECT_EQ(result.known_issue.empty(), outcome == Outcome::failed) << words;
  }
  EXPECT_EQ(judged(listed, {fine}, {cublas("13.5.0")}).status.reason, "");
}

TEST(KnownIssues, AnEntryMaySayThatTheLibraryWritesNothing) {
  EXPECT_EQ(issues_in(entry).front().writes_nothing, std::nullopt);
  EXPECT_THAT(stored(issues_in(std::string(entry) + "effect: No output\n")), HasSubstr(R"("writes_nothing":true)"));
  EXPECT_THAT([] { issues_in(std::string(entry) + "effect: harmless\n"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("list:8: ")));
}

TEST(KnownIssues, AnyOneEntryMayExcuseACaseButTwoDoNotAddUp) {
  const auto two = entry + replace_all(entry, "nan, info", "l2");
  EXPECT_EQ(judged(two, {missed("l2")}, {cublas("12.1.0")}).status.outcome, Outcome::known);
  EXPECT_EQ(judged(two, {missed("l2"), missed("nan")}, {cublas("12.1.0")}).status.outcome, Outcome::failed);
}

TEST(KnownIssues, NoOtherCaseOrOutcomeIsExcused) {
  const std::vector<WorkerResult> rows{{.id = "lu/10", .status = {Outcome::failed}, .checks = {missed("nan")}},
                                       {.id = "lu/1", .status = {Outcome::error}, .checks = {missed("nan")}},
                                       {.id = "lu/1", .status = {Outcome::skipped}},
                                       {.id = "lu/1", .status = {Outcome::failed}}};
  for (const auto& before : rows) {
    auto result = before;
    apply_known_issues(issues_in(entry), {cublas("12.1.0")}, result);
    EXPECT_EQ(result.status.outcome, before.status.outcome);
    EXPECT_EQ(result.known_issue, "");
  }
}

}  // namespace
}  // namespace gpuqual::test
