#include "report/site/output.hpp"

#include <gmock/gmock.h>

#include "report/site/names.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using std::filesystem::exists;

OutputFile file(std::string name, const std::string& text = "new") {
  return {std::move(name), [text] { return text; }};
}

bool always(const std::filesystem::path& /*file*/) { return true; }

TEST(Output, ReplacesAnEarlierReportAndLeavesOtherFiles) {
  Scratch scratch;
  scratch.write("notes.md", "mine");
  write_output({file("index.html", "old"), file("plots/gone.svg")}, scratch.path(), always);
  write_output({file("index.html")}, scratch.path(), always);
  EXPECT_EQ(read_if_present(scratch / "index.html"), "new");
  EXPECT_EQ(read_if_present(scratch / "notes.md"), "mine");
  EXPECT_FALSE(exists(scratch / "plots"));
}

TEST(Output, WritesNothingIfItWouldReplaceAnotherFile) {
  Scratch scratch;
  scratch.write("README.md", "mine");
  EXPECT_THAT(usage_error_of([&] { write_output({file("index.html"), file("README.md")}, scratch.path(), always); }),
              testing::HasSubstr("README.md is not from an earlier report"));
  EXPECT_EQ(read_if_present(scratch / "README.md"), "mine");
  EXPECT_FALSE(exists(scratch / "index.html"));
}

TEST(Output, RemovesNothingOutsideItsDirectoryWhateverItsListSays) {
  Scratch scratch;
  const auto outside = scratch.write("outside.md", "mine");
  scratch.write("report/.gpuqual-report", "../outside.md\n" + outside.string() + "\n");
  write_output({file("index.html")}, scratch / "report", always);
  EXPECT_TRUE(exists(outside));
}

TEST(FileNames, AreSafeAndNeverGivenTwice) {
  FileNames names;
  const std::vector<std::pair<std::string, std::string>> rows{
      {"my.blur", "my-blur"}, {"My Blur", "my-blur-2"}, {"../x", "x---x"}, {"", "x"}};
  for (const auto& [wanted, name] : rows) EXPECT_EQ(names.take(wanted), name);
}

TEST(RunNumbers, FormRanges) {
  EXPECT_EQ(run_numbers({0, 1}, 2), "all");
  EXPECT_EQ(run_numbers({0, 1, 3, 4, 5, 7}, 9), "1, 2, 4-6, 8");
}

}  // namespace
}  // namespace gpuqual::test
