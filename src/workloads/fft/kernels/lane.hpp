#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "gpu/cuda/runtime.hpp"
#include "util/host_block.hpp"

namespace gpuqual::staged {

/// Describes some rows of a host array, and where their copy is in a slab.
struct Strip {
  std::byte* host = nullptr;
  bool pinned = false;
  std::size_t host_pitch_bytes = 0;
  std::size_t slab_offset_bytes = 0;
  std::size_t slab_pitch_bytes = 0;
  std::size_t row_bytes = 0;
  std::uint64_t rows = 0;
};

/// One stage of the pipeline: a slab of GPU memory, and the stream that copies strips to it and back.
class Lane {
 public:
  Lane(std::byte* slab, std::size_t slab_bytes) : slab_(slab), slab_bytes_(slab_bytes) {}

  [[nodiscard]] std::byte* slab() const { return slab_; }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  /// These may return before the copy has finished.
  void upload(const Strip& strip);
  void download(const Strip& strip);
  /// Waits until every download has reached its host array.
  void finish();
  /// Waits after a failure until nothing can access the host arrays any more.
  void abandon() noexcept;

 private:
  /// Returns the strip's counterpart in the pinned staging buffer, which has the slab's layout.
  Strip staged(const Strip& strip);

  std::byte* slab_;
  std::size_t slab_bytes_;
  Owned<CUstream_st> stream_ = make_stream(cudaStreamNonBlocking);
  Block staging_;                 // This is allocated when a pageable array first needs it.
  std::optional<Strip> awaited_;  // This strip must still be copied out of the staging buffer.
};

}  // namespace gpuqual::staged
