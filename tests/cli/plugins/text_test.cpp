#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/runner/expect.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The parameter is a command that takes a plugin and cases.
class PluginText : public testing::TestWithParam<const char*> {
 protected:
  void expect_harmless(const std::string& arguments, int status) const {
    SCOPED_TRACE(arguments);
    const auto ended =
        box.shell(fmt::format("{} --plugin {} {}", GetParam(), shell_quote(GPUQUAL_CONTROL_CHARACTERS), arguments));
    EXPECT_TRUE(exits(ended, status, "PASS: first [2J PASS: forged"));
    for (const auto* harmful : {"\x1b", "\r", "\x9b", "\x85", "\nPASS: first", "\nPASS: forged"}) {
      EXPECT_THAT('\n' + ended.out + '\n' + ended.err, Not(HasSubstr(harmful)));
    }
  }

  Sandbox box;
};

TEST_P(PluginText, OfAFailureHasNoControlCharacters) {
  for (const std::string place : {"metric", "diagnosis", "launch", "release", "second_instance"}) {
    expect_harmless("test.text/" + place, 1);
  }
}

TEST_P(PluginText, OfASkipHasNoControlCharactersAndStartsNoLine) {
  expect_harmless("test.text/unsupported", 77);
  expect_harmless("test.text/ruled_out", 77);
}

TEST_P(PluginText, OfAUsageErrorHasNoControlCharacters) {
  expect_harmless("test.text/id", 2);
  // The message lists the libraries that the case does test.
  box.write("issues.txt",
            "[issue]\ncases: test.text/metric\nlibrary: cufft\nversions: 11.0\nchecks: error\n"
            "description: None.\nsource: None.\n");
  expect_harmless("test.text/metric --known-issues issues.txt", 2);
}

INSTANTIATE_TEST_SUITE_P(Workers, PluginText, testing::Values("gpuqual-check", "gpuqual-bench"));

}  // namespace
}  // namespace gpuqual::test
