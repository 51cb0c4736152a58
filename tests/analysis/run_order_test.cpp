#include "analysis/run_set/run_order.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "analysis/ranges.hpp"
#include "results/record.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> labels_in_order(std::vector<RunResult> runs) {
  return map_to_vector(oldest_first(std::move(runs)), [](const RunResult& run) { return run.settings.label; });
}

std::vector<RunResult> stored_runs(const std::vector<std::string>& parents) {
  std::vector<RunResult> runs;
  for (const auto& parent : parents) {
    for (const auto& path : runs_in(GPUQUAL_PROJECT "/reports/bisections/" + parent))
      runs.push_back(result_of(read_run(path)));
  }
  return runs;
}

RunResult run_calling(const std::string& label, std::set<std::string> called,
                      const std::array<std::string, 3>& versions) {
  RunResult run;
  run.settings.label = label;
  run.libraries = std::move(called);
  run.machine.libraries = {{.name = "cufft", .version = versions[0]},
                           {.name = "cublas", .version = versions[1]},
                           {.name = "cusolver", .version = versions[2]}};
  return run;
}

TEST(RunOrder, AReleaseWithOnlyCublasIsPlacedByItsCublas) {
  EXPECT_THAT(
      labels_in_order(stored_runs({"dropped-terms"})),
      ElementsAre("12.0.1", "12.4.1", "12.6.1", "12.6.2", "12.9.2", "13.0.2", "13.2.2", "13.4.1", "13.4.2", "13.5.1"));
}

TEST(RunOrder, ReleasesWithOnlyCublasAndWithOnlyCufftShareOneOrder) {
  const auto labels = labels_in_order(stored_runs({"new-thread", "dropped-terms"}));
  EXPECT_EQ(labels.size(), 21U);
  EXPECT_TRUE(std::ranges::is_sorted(labels, NaturalLess())) << testing::PrintToString(labels);
}

TEST(RunOrder, ALibraryThatNoCaseCalledDoesNotDecide) {
  EXPECT_THAT(labels_in_order(
                  {run_calling("new", {"cublas"}, {"1", "2", "1"}), run_calling("old", {"cublas"}, {"9", "1", "1"})}),
              ElementsAre("old", "new"));
}

TEST(RunOrder, ALibraryThatTheToolkitLacksDoesNotDecide) {
  auto partial = run_calling("partial", {"cufft", "cublas"}, {"9", "1", "9"});
  const auto whole = run_calling("whole", {"cufft", "cublas"}, {"2", "2", "2"});
  EXPECT_THAT(labels_in_order({partial, whole}), ElementsAre("whole", "partial"));
  partial.settings.toolkit = "/toolkit";
  partial.machine.libraries[1].from_toolkit = true;
  EXPECT_THAT(labels_in_order({partial, whole}), ElementsAre("partial", "whole"));
}

TEST(RunOrder, ALibraryThatTheLibraryPathPutAheadOfCudaHomeDecides) {
  std::vector runs{run_calling("new", {"cublas"}, {"1", "2", "1"}), run_calling("old", {"cublas"}, {"9", "1", "1"})};
  for (auto& run : runs) {
    run.machine.host.environment["CUDA_HOME"] = "/cuda";
    run.machine.libraries[1].source = LibrarySource::library_path;
  }
  EXPECT_THAT(labels_in_order(runs), ElementsAre("old", "new"));
}

TEST(RunOrder, TheDriverDecidesBeforeAnyLibrary) {
  auto old_driver = run_calling("old driver", {"cublas"}, {"2", "2", "2"});
  auto new_driver = run_calling("new driver", {"cublas"}, {"1", "1", "1"});
  old_driver.machine.gpu.driver = "570";
  new_driver.machine.gpu.driver = "580";
  EXPECT_THAT(labels_in_order({new_driver, old_driver}), ElementsAre("old driver", "new driver"));
}

TEST(RunOrder, VersionsThatContradictEachOtherLoseNoRunAndHaveOneOrder) {
  const auto a = run_calling("a", {"cufft", "cusolver"}, {"1", "0", "2"});
  const auto b = run_calling("b", {"cufft", "cublas"}, {"2", "1", "0"});
  const auto c = run_calling("c", {"cublas", "cusolver"}, {"0", "2", "1"});
  const auto labels = labels_in_order({a, b, c});
  EXPECT_THAT(labels, testing::UnorderedElementsAre("a", "b", "c"));
  EXPECT_EQ(labels_in_order({c, b, a}), labels);
}

}  // namespace
}  // namespace gpuqual::test
