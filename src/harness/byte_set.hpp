#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/memory_space.hpp"
#include "gpuqual/buffer.hpp"

namespace gpuqual {

/// A set of the bytes of one buffer, by their offsets. It takes one bit of host memory for each byte of the buffer.
class ByteSet {
 public:
  /// The set starts with every byte of the buffer.
  explicit ByteSet(std::size_t size_bytes);

  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::optional<std::size_t> first() const;

  void remove(const Buffer::Padding& padding);
  void intersect(const ByteSet& other);
  /// Keeps only the aligned blocks of 64 bytes that are completely in the set.
  void keep_whole_blocks();
  /// Keeps only the bytes at which `buffer` holds the pattern `pair`.
  void keep_matching(BytePair pair, const Buffer& buffer);

 private:
  void remove(std::size_t begin, std::size_t end);

  std::size_t size_bytes_;
  std::vector<std::uint64_t> words_;
};

}  // namespace gpuqual
