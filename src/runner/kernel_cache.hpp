#pragma once

#include <filesystem>
#include <optional>

#include "toolkit/toolkit.hpp"
#include "util/files.hpp"

namespace gpuqual {

/// The directory in which a run's workers cache compiled kernels and plans. The user's own CUDA cache is never used.
class KernelCache {
 public:
  /// Uses the directory `kept` and leaves it in place. By default it uses a temporary directory on this node, and also
  /// removes any that killed runs left behind.
  explicit KernelCache(const std::optional<std::filesystem::path>& kept = {});
  ~KernelCache();
  KernelCache(const KernelCache&) = delete;
  KernelCache& operator=(const KernelCache&) = delete;

  /// Sets the environment variables that make a worker use this cache.
  void apply_to(Environment& variables) const;

 private:
  std::filesystem::path directory_;
  bool temporary_;
  Descriptor lock_;
};

}  // namespace gpuqual
