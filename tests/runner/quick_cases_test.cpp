#include <fmt/format.h>

#include "tests/runner/expect.hpp"
#include "util/host.hpp"
#include "util/text.hpp"

namespace gpuqual::test {
namespace {

/// Runs cases that must give these outcomes, and counts the workers that checked cases or the health. A host case has
/// no GPU to ask, so `gpu_intact` is added to every reply.
std::size_t workers_for(const std::string& cases, const std::string& outcomes, bool gpu_intact) {
  Sandbox box;
  const auto wrapper = fmt::format(R"([ "$1" = --worker ] && {{
  echo >> started
  "$BUILT/gpuqual-check" "$@" | sed -u 's/^{{/{{"gpu_intact":{},/'
  exit
}}
exec "$BUILT)",
                                   gpu_intact);
  box.write("bin/gpuqual-check", replace_all(box.read("bin/gpuqual-check"), "exec \"$BUILT", wrapper));
  EXPECT_TRUE(exits(box.run("--check-only " + cases), 1));
  EXPECT_EQ(box.outcomes(), outcomes);
  return box.read("started").size();
}

TEST(QuickCases, AWorkerOutlivesTheirFailuresOnlyIfItsGpuStillWorks) {
  const std::string cases = "@wrong/quick @throw/quick @right/quick";
  EXPECT_EQ(workers_for(cases, "failed error passed", true), 1U);
  EXPECT_EQ(workers_for(cases, "failed error passed", false), 4U) << "one for each case, and the health check's";
}

// The long case ends only when both other kinds of worker have a case at the same time.
TEST(QuickCases, TheyAreCheckedBesideALongReferenceAndTheirFailuresStand) {
  if (usable_cpus() < 2) GTEST_SKIP() << "one CPU gets only one worker";
  Sandbox box;
  const auto ended = box.shell(fmt::format(
      "{}=2 {}", cpus_variable,
      Sandbox::run_command("--check-only --timeout 30 @meet/quick @wrong/quick @meet/long @meet '@right/n={1..20}'")));
  EXPECT_TRUE(exits(ended, 1, "checking in 3 workers: 24 cases"));
  EXPECT_THAT(ended.last_line(), testing::StartsWith("FAIL: 1 failed, 23 passed"));
  EXPECT_EQ(box.record().find("test.misbehave/wrong/quick")->check->intermittent, false);
}

TEST(QuickCases, AnyOtherFailureReplacesTheWorker) {
  EXPECT_EQ(workers_for("@wrong @throw @right", "failed error passed", true), 4U);
}

}  // namespace
}  // namespace gpuqual::test
