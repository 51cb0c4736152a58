#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "gpuqual/errors.hpp"

namespace gpuqual {

/// Owns memory of any kind, together with the way to free it.
using Block = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

class HostOutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Page-aligned host memory, in huge pages where the kernel offers them: touching gigabytes in small pages takes longer
/// than transforming them. Throws HostOutOfMemory if the host refuses.
Block allocate_host_block(std::size_t bytes);

template <class T>
T* block_as(const Block& block) {
  return static_cast<T*>(static_cast<void*>(block.get()));
}

}  // namespace gpuqual
