#pragma once

#include <cuda_runtime_api.h>

#include "gpu/memory_space.hpp"

namespace gpuqual {

Block allocate_device_block(std::size_t bytes);
Block allocate_pinned_block(std::size_t bytes);

class PinnedSpace final : public HostSpace {
 public:
  Block allocate(std::size_t bytes) override { return allocate_pinned_block(bytes); }
};

class DeviceSpace final : public MemorySpace {
 public:
  explicit DeviceSpace(cudaStream_t stream);

  Block allocate(std::size_t bytes) override { return allocate_device_block(bytes); }
  void set_all_bits(std::byte* address, std::size_t bytes) override;
  void read(const std::byte* address, std::span<std::byte> to) override;
  void write(std::byte* address, std::span<const std::byte> from) override;
  std::uint64_t hash_words(const std::uint64_t* words, std::size_t count) override;

 private:
  cudaStream_t stream_;
  Block sum_;
};

}  // namespace gpuqual
