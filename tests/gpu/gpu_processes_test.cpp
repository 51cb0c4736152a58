#include "gpu/gpu_processes.hpp"

#include <gmock/gmock.h>

namespace gpuqual {
namespace {

constexpr std::uint64_t gib = std::uint64_t{1} << 30U;

auto has_jobs_and_bytes(int jobs, std::uint64_t bytes) {
  return testing::AllOf(testing::Field(&OtherProcesses::jobs, jobs), testing::Field(&OtherProcesses::bytes, bytes));
}

TEST(GpuProcesses, OwnProcessIsNotAnotherJobUnderAnyPid) {
  const GpuProcesses use{.compute = {{.pid = 7, .bytes = gib}}, .used_bytes = gib + 5};
  EXPECT_THAT(others_after_start(7, use, {}), has_jobs_and_bytes(0, 5));
  EXPECT_THAT(others_after_start(1, use, {}), has_jobs_and_bytes(0, 5));
}

TEST(GpuProcesses, ListedJobIsSeen) {
  const GpuProcesses use{.compute = {{.pid = 7, .bytes = gib}, {.pid = 8, .bytes = 2 * gib}}, .used_bytes = 3 * gib};
  EXPECT_THAT(others_after_start(7, use, {}), has_jobs_and_bytes(1, 2 * gib));
}

TEST(GpuProcesses, JobThatAContainerHidesIsSeenByItsMemory) {
  const auto at_start = others_before_start({.used_bytes = gib});
  EXPECT_THAT(at_start, has_jobs_and_bytes(1, gib));
  EXPECT_THAT(others_after_start(7, {.used_bytes = 2 * gib}, at_start), has_jobs_and_bytes(1, gib));
}

TEST(GpuProcesses, DesktopIsNotAJob) {
  EXPECT_THAT(others_before_start({.has_graphics = true, .used_bytes = gib}), has_jobs_and_bytes(0, gib));
}

}  // namespace
}  // namespace gpuqual
