#include <cstring>

#include "harness/resident_account.hpp"
#include "tests/harness/toy.hpp"
#include "tests/support/scratch.hpp"

namespace gpuqual {
namespace {

/// The heap and the driver's rounding move a figure by less than this.
constexpr double slack_mib = 6;

double in_mib(std::optional<std::uint64_t> bytes) { return static_cast<double>(bytes.value()) / mib; }

Block touched(Block block, std::uint64_t bytes) {
  std::memset(block.get(), 1, bytes);
  return block;
}

Block host_block(std::uint64_t bytes) { return touched(allocate_host_block(bytes), bytes); }

class Resident : public AnyGpu {
 protected:
  // On a real GPU, the gate would wait out each of the toy's launches.
  Resident() { toy.description.host_driven = true; }

  /// Measures a timing round that does not need the reference.
  ResidentMemory measure() { return time(check().digest).resident; }
};

TEST_F(Resident, PlanIsWhatItsReleaseGivesBackAndTheProcessKeepsTheRest) {
  const auto before = measure();
  Block work;
  Block pool;
  toy.scratch_bytes = 32 * mib;
  toy.on_plan = [&] {
    work = allocate(64 * mib);
    if (!pool) pool = allocate(128 * mib);
  };
  toy.on_release = [&] { work.reset(); };
  const auto after = measure();
  EXPECT_NEAR(in_mib(before.plan_gpu_bytes), 0, slack_mib);
  EXPECT_NEAR(in_mib(after.plan_gpu_bytes), 64, slack_mib);
  EXPECT_NEAR(in_mib(after.process_gpu_bytes) - in_mib(before.process_gpu_bytes), 128, slack_mib);
}

TEST_F(Resident, HostMemoryCountsWhetherItIsPinnedOrInSmallPiecesOfTheHeap) {
  const auto before = measure();
  Block pinned;
  std::vector<std::vector<char>> pieces;
  std::vector<std::vector<char>> kept;
  toy.on_plan = [&] {
    pinned = touched(device().pinned_space().allocate(16 * mib), 16 * mib);
    pieces.assign(1024, std::vector<char>(mib / 32, 1));
    if (kept.empty()) kept.assign(768, std::vector<char>(mib / 32, 1));
  };
  toy.on_release = [&] {
    pinned.reset();
    pieces.clear();
  };
  const auto after = measure();
  EXPECT_NEAR(in_mib(after.plan_host_bytes), 16 + 32, slack_mib);
  EXPECT_NEAR(in_mib(after.process_host_bytes) - in_mib(before.process_host_bytes), 24, slack_mib);
}

TEST_F(Resident, MemoryOfAReferenceCountsInNoFigureOfThisCaseOrTheNext) {
  const auto digest = check().digest;
  const auto before = time(digest).resident;
  std::vector<Block> until_release;
  std::vector<Block> for_good;
  toy.on_verify = [&](Verification& /*result*/) {
    for (auto* blocks : {&until_release, &for_good}) {
      blocks->push_back(host_block(24 * mib));
      blocks->push_back(allocate(24 * mib));
    }
  };
  toy.on_release = [&] { until_release.clear(); };
  for (const auto& after : {time("another").resident, time(digest).resident}) {
    EXPECT_NEAR(in_mib(after.plan_gpu_bytes), 0, slack_mib);
    EXPECT_NEAR(in_mib(after.plan_host_bytes), 0, slack_mib);
    EXPECT_NEAR(in_mib(after.process_gpu_bytes), in_mib(before.process_gpu_bytes), slack_mib);
    EXPECT_NEAR(in_mib(after.process_host_bytes), in_mib(before.process_host_bytes), slack_mib);
  }
  EXPECT_EQ(for_good.size(), 2U);
}

TEST_F(FakeGpu, CapIsNoPartOfTheProcessMemory) {
  WorkerContext capped(open_fake_gpu, 200 * mib);
  EXPECT_EQ(time_case(capped, made(), "").resident.process_gpu_bytes, FakeDevice::context_bytes);
}

TEST_F(FakeGpu, GpuMemoryIsNotMeasuredBesideAnotherJobOrForAHostCase) {
  gpu().state.other_processes = 1;
  for (const bool on_gpu : {true, false}) {
    toy.description.on_gpu = on_gpu;
    EXPECT_THAT(time().resident, testing::FieldsAre(std::nullopt, testing::Ne(std::nullopt), std::nullopt,
                                                    testing::Optional(testing::Gt(0U))));
  }
}

constexpr const char* pinned_mapping = "7f0000000000-7f0000200000 rw-s 00000000 00:01 9    /dev/zero (deleted)\n";
constexpr const char* library_mapping = "7f1000000000-7f1000800000 r-xp 00000000 00:1a 7    /dev/shm/libcufft.so\n";

TEST(HostMemory, IsAnonymousSwappedAndPinnedButNoLibraryOnATmpfs) {
  test::Scratch root;
  root.write("proc/self/status",
             "Name:\tx\nRssAnon:\t  100 kB\nRssFile:\t 7 kB\nRssShmem:\t 9000 kB\nVmSwap:\t 20 kB\n");
  root.write("proc/self/maps", std::string(pinned_mapping) + library_mapping + pinned_mapping);
  EXPECT_EQ(resident_host_bytes(root.path()), (120 << 10) + 4 * mib);
}

TEST(HostMemory, IsSummedOverTheMappingsWhereTheStatusLacksIt) {
  test::Scratch root;
  root.write("proc/self/status", "Name:\tx\nVmRSS:\t9999 kB\n");
  EXPECT_EQ(resident_host_bytes(root.path()), std::nullopt);
  root.write("proc/self/smaps", std::string(library_mapping) + "Rss:  900 kB\nAnonymous:  8 kB\n" + pinned_mapping +
                                    "Rss: 2048 kB\nAnonymous:  0 kB\n1000-9000 rw-p 0 00:00 0 \nAnonymous:  32 kB\n");
  EXPECT_EQ(resident_host_bytes(root.path()), (40 << 10) + 2 * mib);
}

}  // namespace
}  // namespace gpuqual
