#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

// What this job may use of the host. `root` stands for "/", so that tests can supply /proc and /sys.
namespace gpuqual {

/// Tells a worker its share of the CPUs.
inline constexpr const char* cpus_variable = "GPUQUAL_CPUS";

inline constexpr const char* visible_gpus_variable = "CUDA_VISIBLE_DEVICES";
/// Makes the kernels of gpuqual's own take a GPU for one with only so much shared memory for a block.
inline constexpr const char* shared_bytes_variable = "GPUQUAL_SHARED_BYTES";

/// Within the affinity mask, the control group's quota and that share.
int usable_cpus(const std::filesystem::path& root = "/");
/// Within the control group's limit and the address-space limit.
std::uint64_t free_host_bytes(const std::filesystem::path& root = "/");
/// Asks the kernel, not the driver, so that a broken driver cannot hide a GPU.
bool nvidia_gpu_present(const std::filesystem::path& root = "/");
/// True under WSL 2, where the GPU is reached through Windows. A container there sees the same device.
bool runs_under_wsl(const std::filesystem::path& root = "/");

/// The text after `key` and its separator, on the first line of a file such as /proc/cpuinfo that starts with `key`.
std::string value_in(const std::filesystem::path& file, std::string_view key);
/// The bytes that a line such as "MemTotal: 16384 kB" states.
std::optional<std::uint64_t> bytes_in(const std::filesystem::path& file, std::string_view key);

}  // namespace gpuqual
