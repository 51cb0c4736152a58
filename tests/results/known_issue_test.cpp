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
  return {
      .id = replace_all(id, "/batch=1", ""), .libraries = {"cublas"}, .traits = {{"out", "f32"}, {"n", id.substr(3)}}};
}

KnownIssues issues_in(const std::string& text) { return read_known_issues({"list", text}, {}, describe); }

std::string stored(const KnownIssues& issues) { return encode(RunHeader{.known_issues = issues}); }

Check missed(const std::string& metric) { return {.metric = metric, .value = NAN}; }

Library cublas(const std::string& version, bool from_toolkit = false) {
  return {.name = "cublas", .version = version, .from_toolkit = from_toolkit};
}

WorkerResult judged(const std::string& text, const std::vector<Check>& checks, const std::vector<Library>& mapped) {
  WorkerResult result{.id = "lu/1", .status = judge(checks), .checks = checks};
  apply_known_issues(issues_in(text), mapped, describe(result.id), result);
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
      {"checks: nan, info", "", R"(list:1: this entry has no "checks:" or "error:")"},
      {"lu/{2,1}", "lu/[12]*", "list:2: "},
      {"checks:", "when: n\nchecks:", "list:5: \"n\" is not one condition"},
      {"checks:", "when: n => 1\nchecks:", "list:5: "},
      {"checks:", "when: out != f16, bf16\nchecks:", "list:5: "},
      {"checks:", "when: n > 0 and n < 9\nchecks:", "list:5: "},
      {"checks:", "when: n >= 2G\nchecks:", "list:5: >= needs a whole number"},
      {"checks:", "when: otu = f32\nchecks:", "list:2: lu/2 does not meet the condition otu = f32; it has n = 2, out"},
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

TEST(KnownIssues, AVersionFromBeforeAFaultIsNotSaidToFixIt) {
  const auto result = judged(entry, {{.metric = "nan", .value = 0}}, {cublas("11.9.0")});
  EXPECT_EQ(result.status.reason, "");
  EXPECT_EQ(result.known_issue, "");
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

TEST(KnownIssues, AConditionComparesWordsOrNumbersAndNeedsItsTrait) {
  const std::map<std::string, std::string> traits{{"ld", "2147483648"}, {"out", "f32"}};
  for (const auto* text : {"ld >= 2^31", "ld<=2^31", "ld = 2^31", "ld > 2^31-1", "ld < 2^31+1", "ld > 999", "ld != 7",
                           "out = F32", "out != f16"}) {
    EXPECT_TRUE(read_trait_condition(text).holds(traits)) << text;
  }
  for (const auto* text : {"ld > 2^31", "ld < 2^31", "ld != 2^31", "ld >= 2^31+1", "ld <= 999", "out = f3",
                           "out != f32", "out > 0", "out < 99", "other != 1", "other < 1"}) {
    EXPECT_FALSE(read_trait_condition(text).holds(traits)) << text;
  }
}

TEST(KnownIssues, APatternCoversTheCasesOfItsLibraryThatMeetEveryCondition) {
  const auto text = replace_all(entry, "lu/{2,1}", "{lu/15,lu/1*,cpu/*}\nwhen: n >= 12\nwhen: n < 100");
  const auto issues = decode_header(stored(issues_in(text))).known_issues;
  const auto outcome_of = [&](const Description& description, const std::vector<Check>& checks) {
    WorkerResult result{.id = description.id, .status = judge(checks), .checks = checks};
    apply_known_issues(issues, {cublas("12.1.0")}, description, result);
    return std::pair(result.status.outcome, !result.known_issue.empty());
  };
  EXPECT_EQ(outcome_of(describe("lu/12"), {missed("nan")}), std::pair(Outcome::known, true));
  EXPECT_EQ(outcome_of(describe("lu/12"), {missed("l2")}), std::pair(Outcome::failed, false));
  EXPECT_EQ(outcome_of(describe("lu/12"), {}), std::pair(Outcome::passed, false));
  EXPECT_EQ(outcome_of(describe("lu/15"), {}), std::pair(Outcome::passed, true)) << "an exact id is reported as fixed";
  const Description other_library{.id = "cpu/12", .libraries = {"cufft"}, .traits = {{"n", "12"}}};
  for (const auto& outside : {describe("lu/11"), describe("lu/100"), describe("lu/20"), other_library})
    EXPECT_EQ(outcome_of(outside, {missed("nan")}), std::pair(Outcome::failed, false)) << outside.id;
}

TEST(KnownIssues, AnErrorIsKnownOnlyIfACallFailedWithItsWordsAndNoOtherCheckFailed) {
  const auto issues = issues_in(std::string(entry) + "error: STATUS_BAD\nerror: cudaErrorWorse\nfree: 13\n");
  const std::vector<std::tuple<Cause, std::string, std::vector<Check>, std::string, Outcome>> rows{
      {Cause::call, "lu failed: STATUS_BAD (lu.cpp:7)", {}, "12.1.0", Outcome::known},
      {Cause::call, "cudaErrorWorse", {missed("nan")}, "12.1.0", Outcome::known},
      {Cause::call, "STATUS_BAD", {missed("l2")}, "12.1.0", Outcome::error},
      {Cause::call, "STATUS_BAD", {}, "13.0.0", Outcome::error},
      {Cause::call, "STATUS_BAD_SIZE", {missed("nan")}, "12.1.0", Outcome::error},
      {Cause::call, "NO_STATUS_BAD", {}, "12.1.0", Outcome::error},
      {Cause::call, "STATUS_OTHER; and alone, STATUS_BAD", {}, "12.1.0", Outcome::error},
      {Cause::crash, "it last printed: STATUS_BAD", {}, "12.1.0", Outcome::error},
      {Cause::timeout, "it last printed: STATUS_BAD", {}, "12.1.0", Outcome::error}};
  for (const auto& [cause, reason, checks, version, outcome] : rows) {
    WorkerResult result{.id = "lu/1", .status = {Outcome::error, cause, reason}, .checks = checks};
    // Reading a record judges its errors again, with the remarks that the first time added to their reasons.
    for (int time = 0; time < 2; ++time) apply_known_issues(issues, {cublas(version)}, describe("lu/1"), result);
    EXPECT_EQ(result.status.outcome, outcome) << result.status.reason;
    EXPECT_EQ(result.status.cause, cause);
  }
}

TEST(KnownIssues, NoOtherCaseOrOutcomeIsExcused) {
  const std::vector<WorkerResult> rows{{.id = "lu/10", .status = {Outcome::failed}, .checks = {missed("nan")}},
                                       {.id = "lu/1", .status = {Outcome::error}, .checks = {missed("nan")}},
                                       {.id = "lu/1", .status = {Outcome::skipped}},
                                       {.id = "lu/1", .status = {Outcome::failed}}};
  for (const auto& before : rows) {
    auto result = before;
    apply_known_issues(issues_in(entry), {cublas("12.1.0")}, describe(result.id), result);
    EXPECT_EQ(result.status.outcome, before.status.outcome);
    EXPECT_EQ(result.known_issue, "");
  }
}

}  // namespace
}  // namespace gpuqual::test
