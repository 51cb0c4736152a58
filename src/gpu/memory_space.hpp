#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "gpuqual/buffer.hpp"
#include "gpuqual/errors.hpp"
#include "gpuqual/random.hpp"
#include "util/host_block.hpp"

namespace gpuqual {

/// The GPU ran out of memory in an allocation that the meter does not count. A case that throws this while other
/// workers are running is checked again alone.
class GpuOutOfMemory : public Error {
 public:
  using Error::Error;
};

/// A two-byte fill pattern: one value for even addresses and one for odd addresses.
struct BytePair {
  std::byte even;
  std::byte odd;

  [[nodiscard]] GPUQUAL_HOST_DEVICE std::byte at(const std::byte* address) const {
    return reinterpret_cast<std::uintptr_t>(address) % 2 == 0 ? even : odd;
  }
};

inline constexpr BytePair poison_bytes{.even = std::byte{0xff}, .odd = std::byte{0xff}};

/// A result that the GPU may still be computing. Calling it waits for the value. Processes share a GPU in time slices,
/// and each wait costs a slice, so request all the results first and then wait for them.
using PendingValue = std::function<std::uint64_t()>;

/// Operations on host, pinned or GPU memory. Calls take effect in order, and throw Error if they fail.
class MemorySpace {
 public:
  virtual ~MemorySpace() = default;

  /// Allocates memory that is aligned to 256 bytes.
  virtual Block allocate(std::size_t bytes) = 0;
  /// `read` and `write` are synchronous.
  virtual void read(const std::byte* address, std::span<std::byte> to) = 0;
  virtual void write(std::byte* address, std::span<const std::byte> from) = 0;

  virtual void fill_pattern(std::span<std::byte> memory, BytePair pair) = 0;
  /// Counts the bytes that differ from the pattern.
  virtual PendingValue count_mismatches(std::span<const std::byte> memory, BytePair pair) = 0;
  /// Hashes 8-byte-aligned memory. The hash is the sum of `hash_term` over all whole words, plus `hash_tail`.
  virtual PendingValue hash(std::span<const std::byte> memory) = 0;
};

/// One word's contribution to a hash. It changes whenever the word does, and depends on the word's position, so the
/// terms can be added in any order.
GPUQUAL_HOST_DEVICE constexpr std::uint64_t hash_term(std::uint64_t word, std::uint64_t index) {
  return random_bits(word, index);
}

/// The `hash_term` of the bytes after the last whole word, padded with zeros.
GPUQUAL_HOST_DEVICE inline std::uint64_t hash_tail(const std::byte* address, std::uint64_t bytes) {
  std::uint64_t tail = 0;
  for (auto index = bytes; index % sizeof tail != 0; --index) {
    tail = tail << 8U | static_cast<std::uint64_t>(address[index - 1]);
  }
  return hash_term(tail, bytes / sizeof tail);
}

/// Pageable host memory.
class HostSpace : public MemorySpace {
 public:
  Block allocate(std::size_t bytes) override;
  void read(const std::byte* address, std::span<std::byte> to) override;
  void write(std::byte* address, std::span<const std::byte> from) override;
  void fill_pattern(std::span<std::byte> memory, BytePair pair) override;
  PendingValue count_mismatches(std::span<const std::byte> memory, BytePair pair) override;
  PendingValue hash(std::span<const std::byte> memory) override;
};

/// A buffer that starts filled with `poison_bytes` and has no guard bands. It is scratch memory for verification.
class BlockBuffer final : public Buffer {
 public:
  BlockBuffer(MemorySpace& space, std::size_t bytes) : space_(space), bytes_(bytes), block_(space.allocate(bytes)) {
    space_.fill_pattern({block_.get(), bytes_}, poison_bytes);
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
