#pragma once

#include <filesystem>
#include <optional>

#include "toolkit/toolkit.hpp"
#include "util/descriptor.hpp"

namespace gpuqual {

/// Where the workers of one run keep compiled kernels and plans. The user's own cache is neither read nor touched.
class KernelCache {
 public:
  /// Uses `kept`, and leaves it in place. Without it, makes a private directory on this node and removes it at the end,
  /// along with any that a killed run left.
  explicit KernelCache(const std::optional<std::filesystem::path>& kept = {});
  ~KernelCache();
  KernelCache(const KernelCache&) = delete;
  KernelCache& operator=(const KernelCache&) = delete;

  /// Directs a worker with these variables here.
  void apply_to(Environment& variables) const;

 private:
  std::filesystem::path directory_;
  bool temporary_;
  Descriptor lock_;
};

}  // namespace gpuqual
