#include "results/record_limits.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "results/record.hpp"
#include "suite/pattern.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"

// These test that valid records are within the limits. tests/cli/bad_input tests the records that are not.
namespace gpuqual {
namespace {

using test::usage_error_of;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// This is twice the size of a built-in case's result.
constexpr LineSize usual_size{.text_bytes = 3000, .item_bytes = 1000};

RunHeader header_of(std::size_t cases, int rounds) {
  RunHeader header{.settings = {.rounds = rounds}};
  for (std::size_t index = 0; index < cases; ++index) {
    header.cases.push_back({.description = {.id = std::to_string(index)}, .timed = true});
  }
  return header;
}

Entry check_with(Status status) {
  CheckResult result;
  result.id = "0";
  result.status = std::move(status);
  return result;
}

Entry round_of(int round, bool disturbed) {
  TimingResult result;
  result.id = "0";
  result.status.outcome = Outcome::passed;
  result.round = round;
  result.disturbed = disturbed;
  return result;
}

void charge_times(RecordBudget& budget, std::size_t times, const Entry& entry) {
  for (std::size_t time = 0; time < times; ++time) budget.charge(entry, usual_size);
}

TEST(RecordLimits, AllowTheLargestSelectionWithTheCasesThatARunAdds) {
  std::string line;
  for (std::size_t index = 0; index < max_cases + 3; ++index) line += R"({"id":"a"},)";
  EXPECT_EQ(usage_error_of([&] { HeaderLimit().check(line); }), "");
}

TEST(RecordLimits, AllowAFirstLineInProportionToItsCasesHoweverItIsSplit) {
  const auto one = fmt::format(R"({{"id":"{}"}},)", std::string(4000, 'a'));
  std::string line;
  while (line.size() < 2 * max_line_bytes + max_line_bytes / 2) line += one;
  HeaderLimit limit;
  // Each piece ends inside a key.
  for (std::size_t end = 3; end < line.size(); end += one.size()) limit.check(std::string_view(line).substr(0, end));
  line.append(2 * max_line_bytes, ' ');
  EXPECT_THAT(usage_error_of([&] { limit.check(line); }), HasSubstr("the first line exceeds the limit"));
}

TEST(RecordLimits, AllowEveryRoundOfEveryCase) {
  constexpr std::size_t cases = 500;
  RecordBudget budget(header_of(cases, round_limit));
  EXPECT_EQ(usage_error_of([&] {
              charge_times(budget, 2 * cases, check_with({.outcome = Outcome::failed}));
              charge_times(budget, cases * round_limit, round_of(1, false));
              charge_times(budget, cases * round_limit, Incident{});
            }),
            "");
}

TEST(RecordLimits, AllowThousandsOfResumptionsOnABusyGpu) {
  constexpr std::size_t cases = 20;
  constexpr int rounds = 5;
  RecordBudget budget(header_of(cases, rounds));
  const auto resume = [&] {
    charge_times(budget, 1, Resumed{});
    charge_times(budget, cases, check_with({.outcome = Outcome::skipped, .cause = Cause::busy}));
    charge_times(budget, cases * rounds, round_of(1, true));
    budget.charge(Finished{}, {.text_bytes = 50});
  };
  for (int start = 0; start < 20'000; ++start) ASSERT_EQ(usage_error_of(resume), "") << start;
}

TEST(RecordLimits, AllowTheLastOfTheMostRoundsToBeRepeated) {
  gpuqual::Run run(header_of(1, round_limit));
  for (int round = 1; round <= round_limit; ++round) run.apply(round_of(round, true));
  run.apply(round_of(round_limit, false));
  EXPECT_EQ(run.cases().front().rounds.size(), round_limit);
}

TEST(RecordLimits, StopTheWriterWhereTheReaderWouldRefuse) {
  test::Scratch scratch;
  std::string lines = encode(header_of(1, 1)) + '\n';
  // With the 8 lines for its two results, the record has room for one more.
  lines.append(100'007, '\n');
  scratch.write(record_name, lines);
  Record record(scratch.path());
  record.append(Finished{});
  EXPECT_THAT([&] { record.append(Finished{}); }, ThrowsMessage<RecordUnwritable>(HasSubstr("limit of 100008 lines")));
  EXPECT_TRUE(read_run(scratch.path()).finished());
}

}  // namespace
}  // namespace gpuqual
