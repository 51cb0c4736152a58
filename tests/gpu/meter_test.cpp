#include "gpu/meter.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <limits>

#include "util/quantity.hpp"

namespace gpuqual {
namespace {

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

TEST(AllocationTracker, HugeFailedAllocationDoesNotWrapAround) {
  AllocationTracker tracker;
  tracker.count(true);
  tracker.allocated(1, 100);
  tracker.allocation_failed(std::numeric_limits<std::uint64_t>::max());
  EXPECT_GT(tracker.failed_level_bytes(), gibibyte);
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

}  // namespace
}  // namespace gpuqual
