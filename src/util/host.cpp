#include "util/host.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <limits>

#include "util/numeric.hpp"
#include "util/process.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

std::optional<std::uint64_t> number_in(const fs::path& file) { return parse_unsigned(trim(read_if_present(file))); }

/// The directories of this process's cgroups and their ancestors, any of which may set a limit. For cgroups v1, only
/// the hierarchy of `controller` is included.
std::vector<fs::path> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<fs::path> directories;
  for (const auto& line : split(read_if_present(root / "proc/self/cgroup"), '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() < 3) continue;
    if (!fields[1].empty() && std::ranges::count(split(fields[1], ','), controller) == 0) continue;
    directories.push_back(root / "sys/fs/cgroup" / fields[1]);
    // containerd puts colons in the names of its groups.
    const fs::path group = line.substr(fields[0].size() + fields[1].size() + 2);
    for (const auto& part : group.relative_path()) directories.push_back(directories.back() / part);
  }
  return directories;
}

std::optional<std::uint64_t> cpu_quota(const fs::path& group) {
  const auto both = split(trim(read_if_present(group / "cpu.max")), ' ');
  const bool version_2 = both.size() == 2;
  const auto quota = version_2 ? parse_unsigned(both[0]) : number_in(group / "cpu.cfs_quota_us");
  const auto period = version_2 ? parse_unsigned(both[1]) : number_in(group / "cpu.cfs_period_us");
  if (!quota || !period || *period == 0) return std::nullopt;
  return (*quota + *period - 1) / *period;
}

std::optional<std::uint64_t> memory_headroom(const fs::path& group) {
  std::error_code unreadable;
  const bool version_2 = fs::exists(group / "memory.max", unreadable);
  const auto limit = number_in(group / (version_2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return std::nullopt;
  auto used = number_in(group / (version_2 ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
  // Cached files count as free, since Linux evicts them before it fails an allocation.
  for (const std::string key : {"inactive_file ", "active_file "}) {
    used -=
        std::min(used, parse_unsigned(value_in(group / "memory.stat", version_2 ? key : "total_" + key)).value_or(0));
  }
  return *limit - std::min(*limit, used);
}

}  // namespace

std::string value_in(const fs::path& file, std::string_view key) {
  for (const std::string_view line : split(read_if_present(file), '\n')) {
    if (!line.starts_with(key)) continue;
    return std::string(trim(line.substr(std::min(line.find_first_not_of(" \t:=", key.size()), line.size()))));
  }
  return {};
}

std::optional<std::uint64_t> bytes_in(const fs::path& file, std::string_view key) {
  const auto kib = parse_unsigned(split(value_in(file, key), ' ').front());
  return kib ? std::optional(*kib * 1024) : std::nullopt;
}

int usable_cpus(const fs::path& root) {
  cpu_set_t allowed{};
  std::uint64_t cpus =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? static_cast<std::uint64_t>(CPU_COUNT(&allowed)) : 1;
  for (const auto& group : control_groups(root, "cpu")) cpus = std::min(cpus, cpu_quota(group).value_or(cpus));
  cpus = std::min(cpus, parse_unsigned(environment(cpus_variable)).value_or(cpus));
  return std::max(1, static_cast<int>(cpus));
}

std::uint64_t free_host_bytes(const fs::path& root) {
  auto bytes = bytes_in(root / "proc/meminfo", "MemAvailable").value_or(std::numeric_limits<std::uint64_t>::max());
  for (const auto& group : control_groups(root, "memory"))
    bytes = std::min(bytes, memory_headroom(group).value_or(bytes));
  rlimit address_space{};
  if (getrlimit(RLIMIT_AS, &address_space) != 0 || address_space.rlim_cur == RLIM_INFINITY) return bytes;
  const std::uint64_t limit = address_space.rlim_cur;
  const auto mapped = bytes_in(root / "proc/self/status", "VmSize").value_or(0);
  return std::min(bytes, saturating_sub(limit, mapped));
}

bool nvidia_gpu_present(const fs::path& root) {
  std::error_code unreadable;
  for (const auto& device : fs::directory_iterator(root / "sys/bus/pci/devices", unreadable)) {
    // Class 03 is a display or 3D controller; NVIDIA also makes bridges and audio devices.
    const bool is_gpu = read_if_present(device.path() / "class").starts_with("0x03");
    if (is_gpu && read_if_present(device.path() / "vendor").starts_with("0x10de")) return true;
  }
  // Sandboxes and WSL show no PCI bus.
  return fs::exists(root / "dev/nvidiactl", unreadable) ||
         fs::exists(root / "usr/lib/wsl/lib/libcuda.so.1", unreadable);
}

bool runs_under_wsl(const fs::path& root) {
  std::error_code unreadable;
  return fs::exists(root / "dev/dxg", unreadable);
}

}  // namespace gpuqual
