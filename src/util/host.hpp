#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// Finds out which of the host's resources this job may use. `root` stands for "/", so that tests can supply their own
// /proc and /sys.
namespace gpuqual {

/// The environment variable that tells a worker how many CPUs it may use.
inline constexpr const char* cpus_variable = "GPUQUAL_CPUS";

inline constexpr const char* visible_gpus_variable = "CUDA_VISIBLE_DEVICES";
/// The environment variable that limits the shared memory per block that gpuqual's own kernels assume a GPU to have.
inline constexpr const char* shared_bytes_variable = "GPUQUAL_SHARED_BYTES";

/// The number of CPUs that the affinity mask, the cgroup quota and `cpus_variable` all allow.
int usable_cpus(const std::filesystem::path& root = "/");
/// The host memory that is available within the cgroup limit and the address-space limit.
std::uint64_t free_host_bytes(const std::filesystem::path& root = "/");
/// True if the machine has an NVIDIA GPU. It asks Linux, not the driver, so that a broken driver cannot hide a GPU.
bool nvidia_gpu_present(const std::filesystem::path& root = "/");
/// True under WSL 2, where the GPU is reached through Windows, and in a container that runs there.
bool runs_under_wsl(const std::filesystem::path& root = "/");

/// Returns the value on the first line that starts with `key`, in a file such as /proc/cpuinfo, or "" if there is none.
std::string value_in(const std::filesystem::path& file, std::string_view key);
/// Like `value_in`, but converts the value of a line such as "MemTotal: 16384 kB" to bytes.
std::optional<std::uint64_t> bytes_in(const std::filesystem::path& file, std::string_view key);

}  // namespace gpuqual
