#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace gpuqual {

/// Owns memory of any kind, together with the way to free it.
using Block = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

/// Page-aligned host memory, in huge pages where the kernel offers them: touching gigabytes in small pages takes longer
/// than transforming them. Throws Error if the host refuses.
Block allocate_host_block(std::size_t bytes);

template <class T>
T* block_as(const Block& block) {
  return static_cast<T*>(static_cast<void*>(block.get()));
}

}  // namespace gpuqual
