#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <vector>

#include "gpuqual/buffer.hpp"
#include "util/parallel.hpp"

namespace gpuqual {

/// How outputs are divided into chunks. A row is whatever is checked as a unit, such as a matrix or a window.
struct ChunkLayout {
  std::vector<std::uint64_t> row_bytes;  ///< The size of one row in each output array. It is 0 for an absent array.
  std::uint64_t chunk_bytes = 0;         ///< The most that a chunk holds, unless a single row is larger.
  bool double_buffered = true;           ///< Download one chunk while checking another, in twice the memory.

  [[nodiscard]] std::uint64_t total_row_bytes() const;
  [[nodiscard]] std::uint64_t chunk_rows() const;
};

/// Host copies of `count` consecutive rows of each output array, starting at row `first`.
struct HostChunk {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
  std::vector<std::vector<std::byte>> arrays;

  /// Returns null for an absent array.
  template <class T>
  [[nodiscard]] T* rows(std::size_t array) {
    return reinterpret_cast<T*>(arrays.at(array).data());
  }
};

/// Downloads outputs in chunks and checks each chunk, so that host memory does not grow with the outputs.
class ChunkedVerifier {
 public:
  using Step = std::function<void(HostChunk&)>;

  /// `check` gets the chunks one at a time and in order, possibly on another thread. Whatever it refers to must outlive
  /// this object.
  ChunkedVerifier(ChunkLayout layout, Step check);
  ChunkedVerifier(ChunkedVerifier&&) = delete;

  /// Adds `count` rows, starting at row `first`. `download` fills each chunk, on this thread and before this returns.
  void add(std::uint64_t first, std::uint64_t count, const Step& download);
  /// Adds rows that are read from one buffer for each array. An array whose buffer is null is filled with zeros.
  void add(std::uint64_t first, std::uint64_t count, std::span<const Buffer* const> buffers);
  /// Waits until every row has been checked, which only double buffering needs. Like `add`, it passes on any exception
  /// from `check`.
  void finish();

 private:
  ChunkLayout layout_;
  Step check_;
  std::array<HostChunk, 2> chunks_;
  std::size_t chunks_added_ = 0;
  std::future<void> checking_;  // Declared last, so that the destructor waits for it before freeing the chunks.
};

/// Calls `check(begin, end)` on ranges that cover [0, count), on all cores, and merges each result into `total`.
/// `row_cost` is as for `parallel_for`.
void check_in_parallel(std::uint64_t count, std::uint64_t row_cost, auto& total, const auto& check) {
  std::mutex merging;
  parallel_for(count, row_cost, [&](std::uint64_t begin, std::uint64_t end) {
    const auto part = check(begin, end);
    const std::scoped_lock lock(merging);
    total.merge(part);
  });
}

}  // namespace gpuqual
