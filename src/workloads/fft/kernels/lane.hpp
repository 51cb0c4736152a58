#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "gpu/cuda/owned.hpp"
#include "util/host_block.hpp"

namespace gpuqual::staged {

/// Rows of a host array, and the place of their copy in a slab.
struct Strip {
  std::byte* host = nullptr;
  bool pinned = false;
  std::size_t host_pitch_bytes = 0;
  std::size_t slab_offset_bytes = 0;
  std::size_t slab_pitch_bytes = 0;
  std::size_t row_bytes = 0;
  std::uint64_t rows = 0;
};

/// A slab on the GPU, with the stream that carries strips to it and back.
class Lane {
 public:
  Lane(std::byte* slab, std::size_t slab_bytes) : slab_(slab), slab_bytes_(slab_bytes) {}

  [[nodiscard]] std::byte* slab() const { return slab_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// Both may only enqueue.
  void upload(const Strip& strip);
  void download(const Strip& strip);
  /// Returns when all is in its host array.
  void finish();
  /// After a failure: returns when nothing will touch the host arrays any more.
  void abandon() noexcept;

 private:
  /// The same strip in the staging buffer, which is laid out as the slab is.
  Strip staged(const Strip& strip);

  std::byte* slab_;
  std::size_t slab_bytes_;
  Owned<CUstream_st> stream_ = make_stream(cudaStreamNonBlocking);
  Block staging_;                 // pinned when an array first needs it
  std::optional<Strip> awaited_;  // its download ends in the staging buffer
};

}  // namespace gpuqual::staged
