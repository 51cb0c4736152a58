#include <fmt/format.h>

#include <unordered_map>

#include "report/comparison_page.hpp"
#include "report/finding_text.hpp"
#include "report/junit_suite.hpp"

namespace gpuqual {
namespace {

using Result = JunitSuite::Result;

/// The JUnit test for one case, which combines all its findings.
struct Test {
  Result result = Result::passed;
  std::string message;
  std::string repeat;

  void add(const Finding& finding, const WordedComparison& worded) {
    const auto accepted = finding.accepted.empty() ? "" : fmt::format(" (accepted: {})", finding.accepted);
    message += fmt::format("{}{}: {}", message.empty() ? "" : "; ", name_of(finding.kind),
                           worded.redactor.text(detail_of(finding) + accepted));
    const bool harmless = (!is_regression(finding.kind) && !is_inconclusive(finding.kind)) || !finding.accepted.empty();
    if (result != Result::passed || harmless) return;
    result = is_regression(finding.kind) ? Result::failure : Result::skipped;
    repeat = worded.repeat.of(finding);
  }
};

}  // namespace

std::string comparison_junit(const WordedComparison& worded) {
  const auto& comparison = worded.comparison;
  std::unordered_map<std::string_view, Test> tests;
  for (const auto& finding : comparison.findings) tests[finding.id].add(finding, worded);

  JunitSuite suite("gpuqual compare", worded.verdict);
  const auto add = [&](std::string_view group, std::string_view name, const Test& test) {
    suite.add(group, name, test.result, test.message, test.repeat);
  };
  if (tests.contains(whole_run_id)) add("gpuqual", "all cases together", tests.at(whole_run_id));
  const Test unchanged;
  const Test left_out{.result = Result::skipped, .message = "not checked in both runs"};
  for (const auto& pair : comparison.runs.pairs) {
    const auto& one = pair.either();
    const auto found = tests.find(one.id);
    const auto& without_finding = pair.both_checked() ? unchanged : left_out;
    add(one.family, one.id, found != tests.end() ? found->second : without_finding);
  }
  return suite.text();
}

}  // namespace gpuqual
