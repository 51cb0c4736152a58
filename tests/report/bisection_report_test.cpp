#include "report/bisection_report.hpp"

#include <gmock/gmock.h>

#include "results/record.hpp"

namespace gpuqual {
namespace {

/// Returns the last line that `gpuqual bisect` prints for the runs that it stored in `directory`.
std::string last_line_for(const std::string& directory) {
  std::vector<RunResult> runs;
  BisectionNames names;
  // In these directories, the order of the names is that of the releases.
  for (const auto& path : runs_in(GPUQUAL_PROJECT "/reports/bisections/" + directory)) {
    runs.push_back(result_of(read_run(path)));
    names.releases.push_back(path.filename());
  }
  const Bisection bisection(runs, {Thresholds()});
  return bisection_text(bisection, bisection.verdict(), names, {.verbosity = Verbosity::quiet});
}

TEST(BisectionReport, NamesTheReleasesThatBroughtAndMendedTheDroppedTerms) {
  EXPECT_EQ(last_line_for("dropped-terms"), "FAIL: newly failing in 12.6.2; fixed in 13.4.2\n");
}

TEST(BisectionReport, NamesBothReleasesInWhichANewThreadBeganToFail) {
  EXPECT_EQ(last_line_for("new-thread"), "FAIL: newly failing in 12.1.1; fixed in 12.3.2; newly failing in 12.4.1\n");
}

}  // namespace
}  // namespace gpuqual
