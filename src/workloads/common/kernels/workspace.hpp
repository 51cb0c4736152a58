#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "util/host_block.hpp"

namespace gpuqual {

/// Owns arrays of device memory, which together stay within a budget.
class Workspace {
 public:
  explicit Workspace(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

  [[nodiscard]] std::size_t used_bytes() const { return used_bytes_; }
  [[nodiscard]] std::size_t left_bytes() const { return budget_bytes_ - used_bytes_; }

  /// Throws UsageError if fewer than `bytes` are left. `user` names what needs them, for the message.
  void require(std::size_t bytes, std::string_view user) const;
  /// Returns how many items fit in `1 / parts` of what is left, from 1 to `wanted`. It calls `require` for one item.
  [[nodiscard]] std::size_t items_within(std::size_t parts, std::size_t item_bytes, std::size_t wanted,
                                         std::string_view user) const;

  template <class T>
  T* take(std::size_t count) {
    return static_cast<T*>(take_bytes(count * sizeof(T)));
  }

 private:
  void* take_bytes(std::size_t bytes);

  std::size_t budget_bytes_;
  std::size_t used_bytes_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace gpuqual
