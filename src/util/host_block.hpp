#pragma once

#include <cstddef>
#include <functional>
#include <memory>

#include "gpuqual/errors.hpp"

namespace gpuqual {

/// Owns an allocation of host, pinned or GPU memory, with the function that frees it.
using Block = std::unique_ptr<std::byte, std::function<void(std::byte*)>>;

class HostOutOfMemory : public Error {
 public:
  using Error::Error;
};

/// Allocates page-aligned host memory, in huge pages if Linux offers them: faulting in gigabytes of small pages takes
/// longer than an FFT of them. Throws HostOutOfMemory on failure.
Block allocate_host_block(std::size_t bytes);

template <class T>
T* block_as(const Block& block) {
  return static_cast<T*>(static_cast<void*>(block.get()));
}

}  // namespace gpuqual
