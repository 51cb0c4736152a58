#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace gpuqual {

/// The anonymous and pinned memory of this process. Pages of files are left out, since the kernel loads and drops them
/// as it likes. Empty if /proc does not say. `root` stands for "/", so that tests can supply /proc.
std::optional<std::uint64_t> resident_host_bytes(const std::filesystem::path& root = "/");

}  // namespace gpuqual
