#include <gmock/gmock.h>

#include <cstdlib>

#include "gpu/nvml.hpp"
#include "gpu/shared_library.hpp"

// Tests the detection of other processes on the GPU with a stub NVML, whose source explains the notation used here.
namespace gpuqual {
namespace {

using testing::Pair;

/// The stub lists this process under another PID, 5000001, as the driver does in a container. No real PID is so large.
constexpr unsigned own_pid = 77;
constexpr const char* own_work = "5000001:C:500:99";

struct Scenario {
  std::string others;
  int unlisted_mib = 0;
  MemoryManager memory_manager = MemoryManager::driver;
  std::string own = own_work;
  std::string later;  ///< Processes that start after this one.
};

/// Returns how many other processes are jobs, and how many run kernels.
std::pair<int, int> seen_in(const Scenario& scenario) {
  const SharedLibrary stand_in(GPUQUAL_STAND_IN_NVML);
  setenv("CARDS", "G", 1);
  setenv("UNLISTED_MIB", std::to_string(scenario.unlisted_mib).c_str(), 1);
  setenv("PROCESSES", scenario.others.c_str(), 1);
  const NvmlGpu gpu("", "", scenario.memory_manager);
  const auto at_start = others_before_start(gpu.use());
  setenv("PROCESSES", (scenario.others + " " + scenario.own + " " + scenario.later).c_str(), 1);
  const auto others = others_after_start(own_pid, gpu.use(), at_start);
  return {others.jobs, others.computing};
}

TEST(OtherProcesses, OwnWorkIsNeverAttributedToAnotherProcess) {
  EXPECT_THAT(seen_in({}), Pair(0, 0));
  EXPECT_THAT(seen_in({.own = "5000001:H:500:99"}), Pair(0, 0));
  EXPECT_THAT(seen_in({.others = "1:C:900:0", .own = "1:C:500:99"}), Pair(1, 1));
}

TEST(OtherProcesses, AnIdleJobHoldsMemoryAndOnlyABusyOneDisturbs) {
  EXPECT_THAT(seen_in({.others = "5000002:C:900:0"}), Pair(1, 0));
  EXPECT_THAT(seen_in({.others = "5000002:C:900:0 5000003:C:900:1"}), Pair(2, 1));
  EXPECT_THAT(seen_in({.later = "5000002:C:900:40"}), Pair(1, 1));
}

TEST(OtherProcesses, AJobDisturbsIfTheDriverCannotTellWhetherItComputes) {
  setenv("NO_UTILIZATION", "1", 1);
  EXPECT_THAT(seen_in({.others = "5000002:C:900:0"}), Pair(1, 1));
  EXPECT_THAT(seen_in({.others = "5000002:CG:300:0"}), Pair(0, 0));
  unsetenv("NO_UTILIZATION");
}

TEST(OtherProcesses, ADesktopDisturbsOnlyWhileItIsBusy) {
  EXPECT_THAT(seen_in({.others = "5000002:G:400:2 5000003:CG:300:2"}), Pair(0, 0));
  EXPECT_THAT(seen_in({.others = "5000003:CG:300:60"}), Pair(0, 1));
  EXPECT_THAT(seen_in({.others = "5000003:CG:8000:60"}), Pair(1, 1));
}

TEST(OtherProcesses, TheMpsServerDoesNotDisturbAndItsOtherClientsDo) {
  for (const std::string server : {"5000002:CS:120:99", "5000002:C:28:99"}) {
    for (const std::string lists : {"M", "CM"}) {
      const auto own = "5000001:" + lists + ":500:0";
      const auto client = " 5000003:" + lists + ":900:0";
      EXPECT_THAT(seen_in({.others = server, .own = own}), Pair(0, 0));
      EXPECT_THAT(seen_in({.others = server + client, .own = own}), Pair(1, 1));
    }
  }
}

TEST(OtherProcesses, AJobThatAContainerHidesIsSeenByItsMemory) {
  EXPECT_THAT(seen_in({.others = "5000002:H:900:50"}), Pair(1, 1));
  EXPECT_THAT(seen_in({.later = "5000002:H:900:50"}), Pair(1, 1));
  EXPECT_THAT(seen_in({.others = "5000002:H:900:50", .own = "5000001:H:500:99"}), Pair(1, 1));
  EXPECT_THAT(seen_in({.others = "5000002:H:900:50 5000003:CS:28:0"}), Pair(1, 1));
  EXPECT_THAT(seen_in({.others = "5000002:H:900:50 5000003:C:900:0"}), Pair(1, 1));
}

TEST(OtherProcesses, PageCacheIsNoJobAndAHiddenJobBesideItIsSeenByItsKernels) {
  Scenario grace{.unlisted_mib = 30000, .memory_manager = MemoryManager::linux_kernel};
  EXPECT_THAT(seen_in(grace), Pair(0, 0));
  grace.others = "5000002:E:0:99";
  EXPECT_THAT(seen_in(grace), Pair(0, 0));
  grace.others = "5000002:H:900:50";
  EXPECT_THAT(seen_in(grace), Pair(0, 1));
  grace.own = "5000001:H:500:99";
  EXPECT_THAT(seen_in(grace), Pair(0, 1));
  grace.others = "";
  EXPECT_THAT(seen_in(grace), Pair(0, 0));
}

}  // namespace
}  // namespace gpuqual
