#include "report/junit.hpp"

#include <fmt/format.h>

#include <array>
#include <unordered_map>

#include "report/comparison_page.hpp"
#include "report/escape.hpp"
#include "report/exports.hpp"
#include "report/finding_text.hpp"

namespace gpuqual {
namespace {

std::string element_of(JunitSuite::Result result, std::string_view message, std::string_view repeat) {
  constexpr std::array tags{"system-out", "failure", "error", "skipped"};
  const auto* tag = tags.at(static_cast<std::size_t>(result));
  if (result == JunitSuite::Result::passed) {
    return message.empty() ? "" : fmt::format("<{0}>{1}</{0}>", tag, markup_text(message));
  }
  // Some viewers show only the attribute, and some only the text.
  const auto command = repeat.empty() ? "" : "\nrepeat: " + markup_text(repeat);
  return fmt::format("<{0} message=\"{1}\">{1}{2}</{0}>", tag, markup_text(message), command);
}

using Result = JunitSuite::Result;

/// The JUnit test for one case, which combines all its findings.
struct Test {
  Result result = Result::passed;
  std::string message;
  std::string repeat;

  void add(const Finding& finding, const ComparisonText& worded) {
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

JunitSuite::JunitSuite(std::string_view name, const VerdictText& verdict) : name_(name) {
  const auto unless_passed = verdict.status == VerdictStatus::fail ? Result::failure : Result::error;
  add("gpuqual", "verdict", verdict.status == VerdictStatus::pass ? Result::passed : unless_passed, verdict.line());
}

void JunitSuite::add(std::string_view group, std::string_view name, Result result, std::string_view message,
                     std::string_view repeat) {
  ++count_;
  ++counts_[result];
  tests_ += fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", markup_text(group),
                        markup_text(name), element_of(result, message, repeat));
}

std::string JunitSuite::text() const {
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="{}" tests="{}" failures="{}" errors="{}" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     markup_text(name_), count_, counts_.at(Result::failure), counts_.at(Result::error),
                     counts_.at(Result::skipped), tests_);
}

std::string junit_xml(const CaseResults& cases, const VerdictText& verdict) {
  using Result = JunitSuite::Result;
  JunitSuite suite("gpuqual", verdict);
  for (const auto& one : cases) {
    if (one.bad()) {
      const auto result = one.outcome == Outcome::failed ? Result::failure : Result::error;
      suite.add(one.family, one.id, result, one.reason, one.repeat);
    } else if (one.outcome == Outcome::known) {
      suite.add(one.family, one.id, Result::skipped, "known failure: " + one.reason);
    } else {
      suite.add(one.family, one.id, one.outcome == Outcome::passed ? Result::passed : Result::skipped,
                one.outcome ? one.reason : "not run");
    }
  }
  return suite.text();
}

std::string comparison_junit(const ComparisonText& worded) {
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
