#include <gmock/gmock.h>

#include <atomic>
#include <limits>

#include "gpu/driver.hpp"
#include "gpu/gpu_processes.hpp"
#include "gpu/meter.hpp"

namespace gpuqual {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::uint64_t gib = std::uint64_t{1} << 30U;

TEST(AllocationTracker, CountsAnAllocationThatIsReportedTwiceOnce) {
  AllocationTracker tracker;
  tracker.count(true);
  tracker.allocated(1, 100);
  tracker.allocated(1, 100);
  EXPECT_EQ(tracker.level_bytes(), 100);
}

TEST(AllocationTracker, IgnoresWhatWasAllocatedWhileNotCounting) {
  AllocationTracker tracker;
  tracker.allocated(1, 100);
  tracker.count(true);
  tracker.allocated(2, 30);
  tracker.freed(1);
  EXPECT_EQ(tracker.level_bytes(), 30);
  tracker.count(false);
  tracker.freed(2);
  EXPECT_EQ(tracker.take_peak_bytes(), 30);
  EXPECT_EQ(tracker.take_peak_bytes(), 0);
}

TEST(AllocationTracker, HugeRefusalDoesNotWrapAround) {
  AllocationTracker tracker;
  tracker.count(true);
  tracker.allocated(1, 100);
  tracker.refused(std::numeric_limits<std::uint64_t>::max());
  EXPECT_GT(tracker.failed_level_bytes(), gib);
}

TEST(SampledMeter, FollowsFreeMemoryOnlyWhileCounting) {
  std::atomic<std::uint64_t> free_bytes = 1000;
  SampledMeter meter([&] { return free_bytes.load(); });
  free_bytes = 900;
  meter.count(true);
  free_bytes = 600;
  EXPECT_EQ(meter.level_bytes(), 300);
  free_bytes = 800;
  meter.count(false);
  free_bytes = 0;
  EXPECT_EQ(meter.level_bytes(), 100);
  EXPECT_EQ(meter.take_peak_bytes(), 300);
  EXPECT_EQ(meter.method(), MemoryMethod::sampled);
}

auto has_jobs_and_bytes(int jobs, std::uint64_t bytes) {
  return testing::AllOf(testing::Field(&Others::jobs, jobs), testing::Field(&Others::bytes, bytes));
}

TEST(Occupancy, OwnProcessIsNoOtherJobUnderAnyNumber) {
  const GpuProcesses use{.compute = {{.pid = 7, .bytes = gib}}, .used_bytes = gib + 5};
  EXPECT_THAT(others_beside(7, use, {}), has_jobs_and_bytes(0, 5));
  EXPECT_THAT(others_beside(1, use, {}), has_jobs_and_bytes(0, 5));
}

TEST(Occupancy, ListedJobIsSeen) {
  const GpuProcesses use{.compute = {{.pid = 7, .bytes = gib}, {.pid = 8, .bytes = 2 * gib}}, .used_bytes = 3 * gib};
  EXPECT_THAT(others_beside(7, use, {}), has_jobs_and_bytes(1, 2 * gib));
}

TEST(Occupancy, JobThatAContainerHidesIsSeenByItsMemory) {
  const auto at_start = others_before_start({.used_bytes = gib});
  EXPECT_THAT(at_start, has_jobs_and_bytes(1, gib));
  EXPECT_THAT(others_beside(7, {.used_bytes = 2 * gib}, at_start), has_jobs_and_bytes(1, gib));
}

TEST(Occupancy, DesktopIsNoJob) {
  EXPECT_THAT(others_before_start({.draws = true, .used_bytes = gib}), has_jobs_and_bytes(0, gib));
}

GpuInfo explained(const StartFailure& failure) {
  GpuInfo info;
  explain(failure, info);
  return info;
}

TEST(StartFailure, NoGpuIsAbsentAndNoDriverIsBroken) {
  EXPECT_EQ(explained({.status = "cudaErrorInsufficientDriver"}).state, GpuState::absent);
  const auto info = explained({.status = "cudaErrorInsufficientDriver", .gpu_present = true});
  EXPECT_EQ(info.state, GpuState::broken);
  EXPECT_THAT(info.problem, HasSubstr("Install the NVIDIA driver"));
}

TEST(StartFailure, OldDriverIsNamedWithBothVersions) {
  const auto info = explained(
      {.status = "cudaErrorInsufficientDriver", .gpu_present = true, .driver_cuda = 12040, .runtime_cuda = 13000});
  EXPECT_THAT(info.problem, HasSubstr("too old: it supports CUDA 12.4 and gpuqual was built with CUDA 13.0"));
}

TEST(StartFailure, ARebootIsAdvisedOnlyIfTheDriversOwnLibraryWasLoaded) {
  for (const auto* status : {"cudaErrorSystemDriverMismatch", "cudaErrorCompatNotSupportedOnDevice"}) {
    const auto advice = [&](const std::string& driver, const std::string& library) {
      return explained({.status = status,
                        .gpu_present = true,
                        .driver_cuda = 13000,
                        .visible_devices = "0",
                        .driver = driver,
                        .driver_library = library})
          .problem;
    };
    for (const std::string library : {"/cuda/compat/libcuda.so.580.65", "/opt/lib/libcuda.so.580.65"}) {
      EXPECT_THAT(advice("550.54", library), testing::AllOf(HasSubstr(library), Not(HasSubstr("eboot"))));
    }
    EXPECT_THAT(advice("", "/usr/lib64/libcuda.so.580.65"), HasSubstr("eboot"));
  }
}

TEST(StartFailure, HiddenGpuIsBroken) {
  const auto info =
      explained({.status = "cudaErrorNoDevice", .gpu_present = true, .driver_cuda = 13000, .visible_devices = ""});
  EXPECT_EQ(info.state, GpuState::broken);
  EXPECT_THAT(info.problem, HasSubstr("CUDA_VISIBLE_DEVICES"));
}

}  // namespace
}  // namespace gpuqual
