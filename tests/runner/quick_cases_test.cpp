#include <fmt/format.h>

#include "tests/runner/expect.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

/// Makes each worker that checks cases or the health add one byte to the file "started". A host case has no GPU to ask,
/// so `gpu_intact` is added to every reply.
void count_workers(Sandbox& box, bool gpu_intact) {
  const auto wrapper = fmt::format(R"([ "$1" = --worker ] && {{
  echo >> started
  "$BUILT/gpuqual-check" "$@" | sed -u 's/^{{/{{"gpu_intact":{},/'
  exit
}}
exec "$BUILT)",
                                   gpu_intact);
  box.write("bin/gpuqual-check", replace_all(box.read("bin/gpuqual-check"), "exec \"$BUILT", wrapper));
}

/// Runs cases that must give these outcomes, and returns the number of workers.
std::size_t workers_for(const std::string& cases, const std::string& outcomes, bool gpu_intact) {
  Sandbox box;
  count_workers(box, gpu_intact);
  EXPECT_TRUE(exits(box.run("--check-only " + cases), 1));
  EXPECT_EQ(box.outcomes(), outcomes);
  return box.read("started").size();
}

TEST(QuickCases, AWorkerOutlivesTheirFailuresOnlyIfItsGpuStillWorks) {
  const std::string cases = "@wrong/quick @throw/quick @right/quick";
  EXPECT_EQ(workers_for(cases, "failed error passed", true), 1U);
  EXPECT_EQ(workers_for(cases, "failed error passed", false), 4U) << "one for each case, and the health check's";
}

// A `meet` case ends only when three of them run at the same time.
TEST(QuickCases, ManyAreCheckedByOneWorkerBesideALongReferenceAndTheirFailuresStand) {
  if (usable_cpus() < 2) GTEST_SKIP() << "one CPU gets only one worker";
  Sandbox box;
  count_workers(box, true);
  const std::string cases = "@meet/quick @wrong/quick '@right/n={1..998}/quick' @meet/long @meet '@right/n={1..20}'";
  const auto ended =
      box.shell(fmt::format("{}=2 {}", cpus_variable, Sandbox::run_command("--check-only --timeout 30 " + cases)));
  EXPECT_TRUE(exits(ended, 1, "checking in 3 workers: 1022 cases"));
  EXPECT_THAT(ended.last_line(), testing::StartsWith("FAIL: 1 failed, 1021 passed"));
  EXPECT_EQ(box.record().find("test.misbehave/wrong/quick")->check->intermittent, false);
  EXPECT_EQ(box.read("started").size(), 4U) << "three, and one to check the failure again";
}

TEST(QuickCases, AnyOtherFailureReplacesTheWorker) {
  EXPECT_EQ(workers_for("@wrong @throw @right", "failed error passed", true), 4U);
}

}  // namespace
}  // namespace gpuqual::test
