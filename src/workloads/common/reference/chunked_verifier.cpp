#include "workloads/common/reference/chunked_verifier.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace gpuqual {

std::uint64_t ChunkLayout::total_row_bytes() const { return std::reduce(row_bytes.begin(), row_bytes.end()); }

std::uint64_t ChunkLayout::chunk_rows() const { return std::max<std::uint64_t>(chunk_bytes / total_row_bytes(), 1); }

ChunkedVerifier::ChunkedVerifier(ChunkLayout layout, Step check)
    : layout_(std::move(layout)), check_(std::move(check)) {}

void ChunkedVerifier::add(std::uint64_t first, std::uint64_t count, const Step& download) {
  for (std::uint64_t done = 0; done < count; done += layout_.chunk_rows()) {
    auto& chunk = chunks_.at(layout_.double_buffered ? chunks_added_++ % 2 : 0);
    chunk.first = first + done;
    chunk.count = std::min(layout_.chunk_rows(), count - done);
    chunk.arrays.resize(layout_.row_bytes.size());
    for (std::size_t array = 0; array < chunk.arrays.size(); ++array) {
      chunk.arrays[array].resize(chunk.count * layout_.row_bytes[array]);
    }
    download(chunk);
    finish();
    if (layout_.double_buffered) {
      checking_ = std::async(std::launch::async, [this, &chunk] { check_(chunk); });
    } else {
      check_(chunk);
    }
  }
}

void ChunkedVerifier::add(std::uint64_t first, std::uint64_t count, std::span<const Buffer* const> buffers) {
  add(first, count, [&](HostChunk& chunk) {
    for (std::size_t array = 0; array < buffers.size(); ++array) {
      if (buffers[array] == nullptr || layout_.row_bytes.at(array) == 0) continue;
      buffers[array]->read(chunk.first * layout_.row_bytes[array], chunk.arrays[array]);
    }
  });
}

void ChunkedVerifier::finish() {
  if (checking_.valid()) checking_.get();
}

}  // namespace gpuqual
