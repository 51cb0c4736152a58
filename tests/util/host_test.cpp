#include "util/host.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <map>

#include "tests/support/scratch.hpp"
#include "util/host_block.hpp"

namespace gpuqual {
namespace {

using test::Scratch;
using Files = std::map<std::string, std::string>;

/// Creates a root directory with those files, and returns the result of calling `ask` on it.
template <class Ask>
auto with_root(const Files& files, const Ask& ask) {
  Scratch root;
  for (const auto& [name, text] : files) root.write(name, text);
  return ask(root.path());
}

TEST(Host, CpusAreWithinTheQuotaOfAnyGroupAbove) {
  const std::vector<Files> one_cpu{{{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "50000 100000\n"}},
                                   {{"proc/self/cgroup", "0::/job/step\n"},
                                    {"sys/fs/cgroup/job/cpu.max", "100000 100000\n"},
                                    {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"}},
                                   {{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/unseen\n"},
                                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000\n"},
                                    {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"}}};
  for (const auto& files : one_cpu) EXPECT_EQ(with_root(files, usable_cpus), 1) << files.begin()->second;
}

TEST(Host, QuotaRoundsUpAndNeverAddsCpus) {
  const int all = with_root({}, usable_cpus);
  const std::map<std::string, int> quotas{
      {"150000 100000", std::min(all, 2)}, {"max 100000", all}, {"900000000 1000", all}, {"1 0", all}, {"", all}};
  for (const auto& [quota, cpus] : quotas) {
    EXPECT_EQ(with_root({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", quota}}, usable_cpus), cpus)
        << quota;
  }
}

TEST(Host, FreeMemoryIsTheLeastThatAnyLimitLeaves) {
  const std::vector<std::pair<Files, std::uint64_t>> table{
      {{}, 8192},
      {{{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "max\n"}}, 8192},
      {{{"proc/self/cgroup", "0::/job/step\n"},
        {"sys/fs/cgroup/job/memory.max", "5000\n"},
        {"sys/fs/cgroup/job/memory.current", "4000\n"},
        {"sys/fs/cgroup/job/memory.stat", "active_anon 3700\ninactive_file 200\nactive_file 100\n"},
        {"sys/fs/cgroup/job/step/memory.max", "6000\n"}},
       1300},
      {{{"proc/self/cgroup", "0::/pod.slice:cri-containerd:1f\n"},
        {"sys/fs/cgroup/pod.slice:cri-containerd:1f/memory.max", "5000\n"}},
       5000},
      {{{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "50\n"}, {"sys/fs/cgroup/memory.current", "60\n"}},
       0},
      {{{"proc/self/cgroup", "7:memory:/slurm\n"},
        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n"},
        {"sys/fs/cgroup/memory/slurm/memory.limit_in_bytes", "5000\n"},
        {"sys/fs/cgroup/memory/slurm/memory.usage_in_bytes", "4000\n"},
        {"sys/fs/cgroup/memory/slurm/memory.stat", "inactive_file 1\ntotal_inactive_file 500\n"}},
       1500}};
  for (auto [files, bytes] : table) {
    files["proc/meminfo"] = "MemTotal:   64 kB\nMemFree:   1 kB\nMemAvailable:   8 kB\n";
    EXPECT_EQ(with_root(files, free_host_bytes), bytes);
  }
}

TEST(Host, AddressSpaceThatIsMappedAlreadyIsNotFree) {
  rlimit before{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &before), 0);
  const rlimit limit{.rlim_cur = std::min(before.rlim_cur, rlim_t{1} << 60U), .rlim_max = before.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
  EXPECT_EQ(with_root({{"proc/self/status", "VmPeak:\t 9 kB\nVmSize:\t 4 kB\n"}}, free_host_bytes),
            limit.rlim_cur - 4096);
  setrlimit(RLIMIT_AS, &before);
}

TEST(Host, OnlyAnNvidiaDisplayOrComputeDeviceIsAGpu) {
  const auto device = [](const char* vendor, const char* type) {
    return with_root({{"sys/bus/pci/devices/0/vendor", vendor}, {"sys/bus/pci/devices/0/class", type}},
                     nvidia_gpu_present);
  };
  EXPECT_TRUE(device("0x10de\n", "0x030200\n"));
  EXPECT_FALSE(device("0x10de\n", "0x068000\n"));
  EXPECT_FALSE(device("0x1002\n", "0x030000\n"));
  EXPECT_TRUE(with_root({{"dev/nvidiactl", ""}}, nvidia_gpu_present));
  EXPECT_FALSE(with_root({}, nvidia_gpu_present));
}

TEST(Host, FailedAllocationIsAnError) { EXPECT_THROW(allocate_host_block(std::size_t{1} << 62U), Error); }

TEST(Host, WslIsKnownByItsGpuDevice) {
  test::Scratch root;
  root.write("dev/nvidiactl", "");
  EXPECT_FALSE(runs_under_wsl(root.path()));
  root.write("dev/dxg", "");
  EXPECT_TRUE(runs_under_wsl(root.path()));
}

}  // namespace
}  // namespace gpuqual
