#include "util/host.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>

#include "results/machine.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/usage_error.hpp"
#include "toolkit/toolkit.hpp"
#include "util/exit_status.hpp"
#include "util/host_block.hpp"
#include "util/numeric.hpp"
#include "util/parallel.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;
using test::refusal_of;
using test::Scratch;
using testing::HasSubstr;
using Strings = std::vector<std::string>;
using Files = std::map<std::string, std::string>;

/// What `ask` says of a root directory that holds those files.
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

TEST(Host, RefusedAllocationIsAnError) { EXPECT_THROW(allocate_host_block(std::size_t{1} << 62U), Error); }

TEST(Host, ParallelRangesCoverEachIndexOnce) {
  for (const std::uint64_t count : {0U, 1U, 65535U, 65536U, 300007U}) {
    std::vector<std::atomic<int>> visits(count);
    parallel_for(count, [&](std::uint64_t begin, std::uint64_t end) {
      for (auto index = begin; index < end; ++index) ++visits.at(index);
    });
    EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& times) { return times == 1; })) << count;
  }
}

TEST(Stack, DiffersInGpuDriverAndLibrariesButNotInNode) {
  const Machine recorded{.gpu = {.state = GpuState::ready, .name = "H100", .uuid = "1", .driver = "580"},
                         .libraries = {{.name = "cufft", .version = "12", .path = "/a"}}};
  auto present = recorded;
  present.gpu.uuid = present.host.name = present.libraries[0].path = "other";
  EXPECT_EQ(version_differences(recorded, present), Strings{});
  present.gpu.driver = "590";
  present.libraries = {{.name = "cublas", .version = "13"}};
  EXPECT_EQ(version_differences(recorded, present),
            (Strings{"cublas was none and is 13", "cufft was 12 and is none", "driver was 580 and is 590"}));
}

TEST(Stack, LibraryThatABusyGpuNeverLoadedIsNoDifference) {
  const Machine present{.gpu = {.state = GpuState::ready}, .libraries = {{.name = "cufft", .version = "12"}}};
  EXPECT_EQ(version_differences({.gpu = {.state = GpuState::busy}}, present), Strings{});
}

TEST(Toolkit, LibraryIsFoundInEveryPackaging) {
  for (const fs::path directory :
       {"", "lib64", "lib", "targets/x86_64-linux/lib", "lib/aarch64-linux-gnu", "cufft/lib", "nvidia/cu13/lib",
        "lib/python3.12/site-packages/nvidia/cufft/lib", "lib/python3.11/dist-packages/nvidia/cufft/lib"}) {
    Scratch root;
    const auto library = root.write(directory / "libcufft.so.11", "");
    root.write(directory / "libcufftw.so.12", "");
    root.write(directory / "stubs/libcufft.so", "");
    EXPECT_EQ(find_vendor_library(root.path(), "cufft"), library);
    EXPECT_EQ(find_vendor_library(root.path(), "cublas"), std::nullopt);
  }
}

TEST(Toolkit, LinksAndCopiesOfOneLibraryAreOneVersion) {
  Scratch root;
  const auto library = root.write("targets/x86_64-linux/lib/libcufft.so.12.0.0.61", "");
  root.write("targets/x86_64-linux/lib/libcufft.so.12", "");
  fs::create_directory_symlink("targets/x86_64-linux/lib", root / "lib64");
  fs::create_symlink("libcufft.so.12", root / "lib64/libcufft.so");
  fs::create_symlink("removed", root / "lib64/libcufft.so.13");
  EXPECT_EQ(fs::canonical(find_vendor_library(root.path(), "cufft").value()), library);
}

TEST(Toolkit, DirectoryWithNoLibraryOrTwoVersionsIsRefused) {
  const std::vector<std::pair<Files, std::string>> refused{
      {{}, "holds no libcufft"},
      {{{"lib64/stubs/libcufft.so", ""}, {"lib64/libnvrtc.so.12", ""}}, "holds no libcufft"},
      {{{"lib/libcufft.so.11", ""}, {"lib/libcufft.so.12", ""}}, "more than one libcufft"},
      {{{"lib/libcufft.so.11.2", ""}, {"lib/libcufft.so.11.20", ""}}, "more than one libcufft"},
      {{{"cufft/lib/libcufft.so.11", ""}, {"cu13/lib/libcufft.so.12", ""}}, "more than one libcufft"}};
  for (const auto& row : refused) {
    EXPECT_THAT(refusal_of([&] { with_root(row.first, toolkit_environment); }), HasSubstr(row.second));
  }
  Scratch root;
  const auto library = root.write("a:b/libcufft.so.11", "");
  EXPECT_THAT(refusal_of([&] { toolkit_environment(library.parent_path()); }), HasSubstr("cannot hold ':'"));
  EXPECT_THAT(refusal_of([&] { toolkit_environment(root / "absent"); }), HasSubstr("no such directory"));
}

TEST(Toolkit, ItsDirectoriesComeOnceAndFirstOnTheLibraryPath) {
  Scratch root;
  const auto cufft = root.write("cufft/lib/libcufft.so.11", "").parent_path().string();
  const auto cublas = root.write("cublas/lib/libcublas.so.12", "").parent_path().string();
  root.write("cublas/lib/libcublasLt.so.12", "");
  const auto linker = root.write("nvjitlink/lib/libnvJitLink.so.12", "").parent_path().string();
  const auto inherited = environment("LD_LIBRARY_PATH");
  const auto variables = toolkit_environment(root / "cufft/..");
  EXPECT_EQ(variables.at(toolkit_variable), root.path().string());
  EXPECT_EQ(variables.at("LD_LIBRARY_PATH"),
            cufft + ":" + cublas + ":" + linker + (inherited.empty() ? "" : ":" + inherited));
}

TEST(Text, SplittingKeepsEmptyPieces) {
  EXPECT_EQ(split(",a,,b,", ','), (Strings{"", "a", "", "b", ""}));
  EXPECT_EQ(split("", ','), Strings{""});
}

TEST(Text, NumberIsDigitsAloneWithin64Bits) {
  EXPECT_EQ(parse_unsigned("18446744073709551615"), ~std::uint64_t{0});
  for (const char* text : {"", "-1", "+1", " 1", "1 ", "1.0", "0x1", "18446744073709551616"}) {
    EXPECT_FALSE(parse_unsigned(text).has_value()) << text;
  }
}

TEST(Text, HelpersGiveWhatTheirNamesSay) {
  const std::vector<std::pair<std::string, std::string>> table{
      {std::string(trim(" \ta b\r\n")), "a b"},
      {std::string(trim(" ")), ""},
      {lower_case("Ab×"), "ab×"},
      {replace_all("aXaa", "a", "aa"), "aaXaaaa"},
      {format_bytes(1023), "1023 B"},
      {format_bytes(1536), "1.5 KiB"},
      {format_bytes(std::uint64_t{16} << 30U), "16.0 GiB"},
      {format_bytes(~std::uint64_t{0}), "16384.0 PiB"},
      {counted(0, "case") + ", " + counted(1, "case"), "0 cases, 1 case"},
      {shell_quote("fft/c2c/f32/8/batch=2"), "fft/c2c/f32/8/batch=2"},
      {shell_quote(""), "''"},
      {shell_quote("it's {a,b} $HOME"), R"('it'\''s {a,b} $HOME')"},
      {printable("a\x1b[0m\n\x7f×"), "a [0m  ×"},
      {abridged(std::string(120, 'a')), std::string(120, 'a')},
      {abridged(std::string(121, 'a')), std::string(120, 'a') + "..."},
      {abridged(std::string(119, 'a') + "×"), std::string(119, 'a') + "..."}};
  for (const auto& [found, expected] : table) EXPECT_EQ(found, expected);
}

TEST(Median, IsTheMiddleOrTheMeanOfTheMiddleTwo) {
  EXPECT_EQ(median({9, 1, 2}), 2.0);
  EXPECT_EQ(median({9, 1, 2, 3}), 2.5);
  EXPECT_FALSE(median({}).has_value());
}

TEST(ExitStatus, BadUsageIsTwoAndAnyOtherExceptionOne) {
  EXPECT_EQ(guarded_main("test", [] { return exit_no_verdict; }), 3);
  EXPECT_EQ(guarded_main("test", []() -> int { throw UsageError("expected"); }), 2);
  EXPECT_EQ(guarded_main("test", []() -> int { throw Error("expected"); }), 1);
}

}  // namespace
}  // namespace gpuqual
