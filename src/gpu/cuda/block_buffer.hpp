#pragma once

#include "gpu/memory_space.hpp"
#include "gpuqual/buffer.hpp"

namespace gpuqual {

/// A poisoned buffer without guard bands, for memory that checking needs.
class BlockBuffer final : public Buffer {
 public:
  BlockBuffer(MemorySpace& space, std::size_t bytes) : space_(space), bytes_(bytes), block_(space.allocate(bytes)) {
    space_.paint({block_.get(), bytes_}, poison_bytes);
  }

  [[nodiscard]] void* address() const override { return block_.get(); }
  [[nodiscard]] std::size_t size_bytes() const override { return bytes_; }
  void read(std::size_t offset_bytes, std::span<std::byte> to) const override {
    space_.read(block_.get() + offset_bytes, to);
  }
  void write(std::size_t offset_bytes, std::span<const std::byte> from) override {
    space_.write(block_.get() + offset_bytes, from);
  }

 private:
  MemorySpace& space_;
  std::size_t bytes_;
  Block block_;
};

}  // namespace gpuqual
