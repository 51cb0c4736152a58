#include "runner/kernel_cache.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <fstream>

#include "gpuqual/errors.hpp"
#include "util/text.hpp"

namespace gpuqual {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_prefix = "gpuqual-cache-";
/// This file is created once the directory is locked. Cleanup requires it, and so spares new and unrelated directories.
constexpr std::string_view marker_name = ".temporary";
/// This is the largest size that the driver accepts. With its default, a long suite evicts kernels before timing them.
constexpr std::uint64_t max_cache_bytes = std::uint64_t{4} << 30U;

/// `f_type` of NFS, SMB, CIFS, SMB2, AFS (two), Ceph, Lustre, GPFS, BeeGFS, PanFS, Weka and FUSE.
constexpr std::array<std::uint32_t, 13> network_file_systems{0x6969,     0x517b,     0xff534d42, 0xfe534d42, 0x5346414f,
                                                             0x6b414653, 0x00c36400, 0x0bd00bd0, 0x47504653, 0x19830326,
                                                             0xaad7aaea, 0x18031977, 0x65735546};

bool is_local(const fs::path& directory) {
  struct statfs info{};
  return statfs(directory.c_str(), &info) == 0 &&
         std::ranges::count(network_file_systems, static_cast<std::uint32_t>(info.f_type)) == 0;
}

/// Returns a closed descriptor if the directory belongs to another user or is already locked.
Descriptor try_lock(const fs::path& directory) {
  Descriptor lock(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat info{};
  const bool ours = lock.is_open() && fstat(lock.get(), &info) == 0 && info.st_uid == geteuid();
  return ours && flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Descriptor();
}

void remove_stale_caches(const fs::path& parent) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(parent, ignored)) {
    const auto& directory = entry.path();
    if (!directory.filename().native().starts_with(name_prefix) || !fs::exists(directory / marker_name, ignored))
      continue;
    if (const auto lock = try_lock(directory); lock.is_open()) fs::remove_all(directory, ignored);
  }
}

fs::path make_temporary_directory() {
  std::array<fs::path, 4> parents{environment("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
  // A network file system is slow and shared, so it is the last resort.
  std::ranges::stable_partition(parents, is_local);
  for (const auto& parent : parents) {
    if (parent.empty()) continue;
    remove_stale_caches(parent);
    auto name = (fs::absolute(parent) / name_prefix).string() + "XXXXXX";
    if (mkdtemp(name.data()) != nullptr) return name;
  }
  throw UsageError(
      fmt::format("cannot make a temporary directory for the kernel cache: {}. Set TMPDIR.", system_error_text()));
}

fs::path make_kept_directory(const fs::path& directory) {
  std::error_code error;
  fs::create_directories(directory, error);
  if (error || access(directory.c_str(), W_OK) != 0) {
    throw UsageError(
        fmt::format("--kernel-cache {}: {}", directory.string(), error ? error.message() : system_error_text()));
  }
  return fs::canonical(directory);
}

}  // namespace

KernelCache::KernelCache(const std::optional<fs::path>& kept)
    : directory_(kept ? make_kept_directory(*kept) : make_temporary_directory()), temporary_(!kept) {
  if (!temporary_) return;
  lock_ = try_lock(directory_);
  if (lock_.is_open()) std::ofstream(directory_ / marker_name).flush();
}

KernelCache::~KernelCache() {
  std::error_code ignored;
  if (temporary_) fs::remove_all(directory_, ignored);
}

void KernelCache::apply_to(Environment& variables) const {
  variables[cache_variable] = directory_;
  variables["CUDA_CACHE_PATH"] = directory_;
  variables["CUDA_CACHE_MAXSIZE"] = std::to_string(max_cache_bytes);
  variables.erase("CUDA_CACHE_DISABLE");
}

}  // namespace gpuqual
