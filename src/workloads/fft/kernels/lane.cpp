#include "workloads/fft/kernels/lane.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "gpu/cuda/cuda_spaces.hpp"
#include "util/parallel.hpp"

namespace gpuqual::staged {
namespace {

struct Rows {
  std::byte* first;
  std::size_t pitch_bytes;

  [[nodiscard]] std::byte* at(std::uint64_t row) const { return first + row * pitch_bytes; }
};

Rows on_host(const Strip& strip) { return {strip.host, strip.host_pitch_bytes}; }
Rows in_slab(const Strip& strip, std::byte* slab) { return {slab + strip.slab_offset_bytes, strip.slab_pitch_bytes}; }

/// Copies on all threads, because one core reaches only a fraction of the bandwidth to the GPU.
void copy_on_host(const Strip& strip, Rows from, Rows to) {
  parallel_for(strip.rows * strip.row_bytes, [&](std::uint64_t begin, std::uint64_t end) {
    while (begin < end) {
      const auto row = begin / strip.row_bytes;
      const auto offset = begin % strip.row_bytes;
      const auto bytes = std::min(strip.row_bytes - offset, end - begin);
      std::memcpy(to.at(row) + offset, from.at(row) + offset, bytes);
      begin += bytes;
    }
  });
}

void enqueue_copy(const Strip& strip, Rows from, Rows to, cudaStream_t stream) {
  constexpr std::size_t largest_pitch_bytes = std::numeric_limits<int>::max();
  if (strip.rows > 1 && std::max(from.pitch_bytes, to.pitch_bytes) <= largest_pitch_bytes) {
    check(cudaMemcpy2DAsync(to.first, to.pitch_bytes, from.first, from.pitch_bytes, strip.row_bytes, strip.rows,
                            cudaMemcpyDefault, stream),
          "copying a slab");
    return;
  }
  for (std::uint64_t row = 0; row < strip.rows; ++row) {
    check(cudaMemcpyAsync(to.at(row), from.at(row), strip.row_bytes, cudaMemcpyDefault, stream), "copying a slab");
  }
}

}  // namespace

Strip Lane::staged(const Strip& strip) {
  if (!staging_) staging_ = allocate_pinned_block(slab_bytes_);
  auto copy = strip;
  copy.host = staging_.get() + strip.slab_offset_bytes;
  copy.host_pitch_bytes = strip.slab_pitch_bytes;
  return copy;
}

void Lane::upload(const Strip& strip) {
  const auto source = strip.pinned ? strip : staged(strip);
  if (!strip.pinned) {
    finish();
    copy_on_host(strip, on_host(strip), on_host(source));
  }
  enqueue_copy(strip, on_host(source), in_slab(strip, slab_), stream());
}

void Lane::download(const Strip& strip) {
  if (awaited_) finish();
  enqueue_copy(strip, in_slab(strip, slab_), on_host(strip.pinned ? strip : staged(strip)), stream());
  if (!strip.pinned) awaited_ = strip;
}

void Lane::finish() {
  check(cudaStreamSynchronize(stream()), "transforming a slab");
  if (awaited_) copy_on_host(*awaited_, in_slab(*awaited_, staging_.get()), on_host(*awaited_));
  awaited_.reset();
}

void Lane::abandon() noexcept {
  cudaStreamSynchronize(stream());
  awaited_.reset();
}

}  // namespace gpuqual::staged
