#include "report/junit_suite.hpp"

#include <fmt/format.h>

#include <array>

#include "report/escape.hpp"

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

}  // namespace gpuqual
