#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/host_block.hpp"
#include "gpuqual/random.hpp"

namespace gpuqual {

/// One kind of memory. Every call is complete when it returns, and throws Error if it fails.
class MemorySpace {
 public:
  virtual ~MemorySpace() = default;

  /// Aligned to 256 bytes.
  virtual Block allocate(std::size_t bytes) = 0;
  virtual void set_all_bits(std::byte* address, std::size_t bytes) = 0;
  virtual void read(const std::byte* address, std::span<std::byte> to) = 0;
  virtual void write(std::byte* address, std::span<const std::byte> from) = 0;
  /// The sum of `hash_term` over the 8-byte words at an aligned address.
  virtual std::uint64_t hash_words(const std::uint64_t* words, std::size_t count) = 0;
};

/// Changes whenever its word does, and depends on the word's position. A sum of these can be taken in any order.
GPUQUAL_HOST_DEVICE constexpr std::uint64_t hash_term(std::uint64_t word, std::uint64_t index) {
  return random_bits(word, index);
}

/// Ordinary host memory.
class HostSpace : public MemorySpace {
 public:
  Block allocate(std::size_t bytes) override;
  void set_all_bits(std::byte* address, std::size_t bytes) override;
  void read(const std::byte* address, std::span<std::byte> to) override;
  void write(std::byte* address, std::span<const std::byte> from) override;
  std::uint64_t hash_words(const std::uint64_t* words, std::size_t count) override;
};

}  // namespace gpuqual
