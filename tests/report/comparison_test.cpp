#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "report/comparison_report.hpp"
#include "tests/analysis/comparisons.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string text_of(const Compared& compared, Format format, Verbosity verbosity = Verbosity::normal) {
  return comparison_text(compared.result, {.head = "again", .tail = " --flag"}, {format, Privacy::hide, verbosity});
}

Compared upgrade() {
  const RunBuilder before(numbered(3));
  auto after = before;
  after.header.machine.gpu.driver = "590.2";
  after.header.machine.gpu.power_limit_w = 300;
  after.header.machine.gpu.uuid = "4567-secret";
  after.header.machine.host.name = "secret17";
  after.slow("c/1", 1.1).slow("c/2", 0.5).check("c/3").status = failed("<b>*bad*</b> | \033[2J");
  return {before, after};
}

TEST(ComparisonReport, VerboseListsWhatDiffersAndEveryFindingWithItsCommand) {
  const auto text = text_of(upgrade(), Format::terminal, Verbosity::verbose);
  EXPECT_THAT(text, StartsWith("FAIL  driver 580.1 -> 590.2 on Model T\n"));
  EXPECT_THAT(text, testing::EndsWith("\nFAIL: 2 regressions (1 wrong, 1 slower)\n"));
  EXPECT_THAT(text, HasSubstr("What differs:\n  driver: 580.1 -> 590.2\n  power limit: none -> 300 W\n"));
  EXPECT_THAT(text, HasSubstr("Slower:\n  c/1: 1 -> 1.1 ms, +10.0% (+9.7% to +10.3%)\n    repeat: again c/1 --flag\n"));
  EXPECT_LT(text.find("Newly failing (wrong answer)"), text.find("Slower:"));
  EXPECT_LT(text.find("Slower:"), text.find("Faster:"));
}

TEST(ComparisonReport, AFindingOfTheWholeRunIsRepeatedWithAllItsCases) {
  const RepeatCommand repeat{.head = "again", .tail = " --flag", .selection = " --suite mine"};
  EXPECT_EQ(repeat.of(Finding{.kind = FindingKind::slower_first_plan, .id = "c/1", .measure = Measure::first_planning}),
            "again --suite mine --flag");
  EXPECT_EQ(repeat.of(Finding{.kind = FindingKind::slower, .id = "c/1"}), "again c/1 --flag");
}

TEST(ComparisonReport, NoFormatNamesTheNodeOrLetsAReasonActAsMarkup) {
  const auto compared = upgrade();
  for (const auto format : {Format::terminal, Format::markdown, Format::json, Format::junit}) {
    EXPECT_THAT(text_of(compared, format), Not(testing::AnyOf(HasSubstr("secret"), HasSubstr("\033"))));
  }
  EXPECT_THAT(text_of(compared, Format::markdown), HasSubstr(R"(\<b\>\*bad\*)"));
  EXPECT_THAT(text_of(compared, Format::junit), HasSubstr("&lt;b&gt;"));
}

TEST(ComparisonReport, JsonHasEveryFindingAndEveryRatio) {
  const auto json = nlohmann::json::parse(text_of(upgrade(), Format::json));
  EXPECT_EQ(json["verdict"], "fail");
  EXPECT_EQ(json["summary"]["subject"], "driver 580.1 -> 590.2 on Model T");
  ASSERT_EQ(json["findings"].size(), 2U);
  EXPECT_EQ(json["findings"][1]["repeat"], "again c/1 --flag");
  EXPECT_NEAR(json["findings"][1]["ratio"], 1.1, 1e-9);
  EXPECT_EQ(json["improvements"][0]["id"], "c/2");
  EXPECT_LT(json["times"][0]["low"], json["times"][0]["high"]);
}

TEST(ComparisonReport, JunitIsNeverGreenWithoutAPass) {
  EXPECT_THAT(text_of(upgrade(), Format::junit), HasSubstr(R"(tests="4" failures="3" errors="0" skipped="0")"));
  RunBuilder truncated({"a"});
  truncated.finished = false;
  EXPECT_THAT(text_of({RunBuilder({"a"}), truncated}, Format::junit), HasSubstr(R"(failures="0" errors="1")"));
}

TEST(ComparisonReport, MarkdownFitsAPullRequestCommentAndCountsWhatItLeavesOut) {
  const RunBuilder before(numbered(2000), 0);
  auto after = before;
  for (std::size_t index = 0; index < after.checks.size(); ++index) {
    const std::string reason(5000, '*');
    after.checks[index].status = index / 20 % 2 == 0 ? failed(reason) : crashed(reason);
    after.header.cases[index].description.family = "f" + std::to_string(index % 20);
  }
  const auto text = text_of({before, after}, Format::markdown);
  EXPECT_LT(text.size(), 65'536U);
  EXPECT_THAT(text, HasSubstr("2000 regressions"));
  EXPECT_THAT(text, HasSubstr("and 800 more"));
  EXPECT_THAT(text, HasSubstr("### Notes"));
}

}  // namespace
}  // namespace gpuqual::test
