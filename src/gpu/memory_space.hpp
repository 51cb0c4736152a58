#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "gpuqual/errors.hpp"
#include "gpuqual/random.hpp"
#include "util/host_block.hpp"

namespace gpuqual {

/// The GPU had no memory for something that the meter does not count. Beside other workers, the case is tried again.
class GpuOutOfMemory : public Error {
 public:
  using Error::Error;
};

/// The bytes that belong at even and at odd addresses.
struct BytePair {
  std::byte even;
  std::byte odd;

  [[nodiscard]] GPUQUAL_HOST_DEVICE std::byte at(const std::byte* address) const {
    return reinterpret_cast<std::uintptr_t>(address) % 2 == 0 ? even : odd;
  }
};

inline constexpr BytePair poison_bytes{.even = std::byte{0xff}, .odd = std::byte{0xff}};

/// A number that may still be in the making, and that a call waits for. Processes take turns on a GPU, and each wait
/// costs a turn. So ask for every number first, and then call them.
using Pending = std::function<std::uint64_t()>;

/// One kind of memory. Calls take effect in the order in which they are made, and throw Error if they fail.
class MemorySpace {
 public:
  virtual ~MemorySpace() = default;

  /// Aligned to 256 bytes.
  virtual Block allocate(std::size_t bytes) = 0;
  /// These two are complete when they return.
  virtual void read(const std::byte* address, std::span<std::byte> to) = 0;
  virtual void write(std::byte* address, std::span<const std::byte> from) = 0;

  virtual void paint(std::span<std::byte> memory, BytePair pair) = 0;
  /// How many bytes are not as `paint` would leave them.
  virtual Pending count_unlike(std::span<const std::byte> memory, BytePair pair) = 0;
  /// The sum of `hash_term` over the whole words of aligned memory, and of `hash_tail`.
  virtual Pending hash(std::span<const std::byte> memory) = 0;
};

/// Changes whenever its word does, and depends on the word's position. A sum of these can be taken in any order.
GPUQUAL_HOST_DEVICE constexpr std::uint64_t hash_term(std::uint64_t word, std::uint64_t index) {
  return random_bits(word, index);
}

/// The term of what follows the last whole word, filled up with zeros.
GPUQUAL_HOST_DEVICE inline std::uint64_t hash_tail(const std::byte* address, std::uint64_t bytes) {
  std::uint64_t tail = 0;
  for (auto index = bytes; index % sizeof tail != 0; --index) {
    tail = tail << 8U | static_cast<std::uint64_t>(address[index - 1]);
  }
  return hash_term(tail, bytes / sizeof tail);
}

/// Ordinary host memory.
class HostSpace : public MemorySpace {
 public:
  Block allocate(std::size_t bytes) override;
  void read(const std::byte* address, std::span<std::byte> to) override;
  void write(std::byte* address, std::span<const std::byte> from) override;
  void paint(std::span<std::byte> memory, BytePair pair) override;
  Pending count_unlike(std::span<const std::byte> memory, BytePair pair) override;
  Pending hash(std::span<const std::byte> memory) override;
};

}  // namespace gpuqual
