#include "gpu/cuda/cuda_spaces.hpp"

#include <fmt/format.h>

#include "gpu/cuda/kernels.hpp"
#include "gpuqual/cuda.hpp"
#include "util/text.hpp"

namespace gpuqual {

// The deleters ignore the status: freeing fails only after an error that has already been reported.
Block allocate_device_block(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), fmt::format("allocating {} on the GPU", format_bytes(bytes)));
  return {static_cast<std::byte*>(address), [](std::byte* block) { cudaFree(block); }};
}

Block allocate_pinned_block(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMallocHost(&address, bytes), fmt::format("pinning {} on the host", format_bytes(bytes)));
  return {static_cast<std::byte*>(address), [](std::byte* block) { cudaFreeHost(block); }};
}

Block DeviceSpace::allocate(std::size_t bytes) try { return allocate_device_block(bytes); } catch (const Error&) {
  // Clear the error, or a later CUB launch would report it as its own. A sticky error is not cleared.
  cudaGetLastError();
  throw;
}

void DeviceSpace::read(const std::byte* address, std::span<std::byte> to) {
  check(cudaMemcpyAsync(to.data(), address, to.size(), cudaMemcpyDeviceToHost, stream_), "reading a buffer");
  check(cudaStreamSynchronize(stream_), "reading a buffer");
}

void DeviceSpace::write(std::byte* address, std::span<const std::byte> from) {
  check(cudaMemcpyAsync(address, from.data(), from.size(), cudaMemcpyHostToDevice, stream_), "writing a buffer");
  check(cudaStreamSynchronize(stream_), "writing a buffer");
}

void DeviceSpace::fill_pattern(std::span<std::byte> memory, BytePair pair) {
  check(pair.even == pair.odd ? cudaMemsetAsync(memory.data(), static_cast<int>(pair.even), memory.size(), stream_)
                              : fill_pairs(memory.data(), memory.size(), pair, stream_),
        "filling a buffer");
}

PendingValue DeviceSpace::count_mismatches(std::span<const std::byte> memory, BytePair pair) {
  return sum("inspecting a buffer",
             [&](std::uint64_t* total) { return add_mismatches(memory.data(), memory.size(), pair, total, stream_); });
}

PendingValue DeviceSpace::hash(std::span<const std::byte> memory) {
  return sum("hashing a buffer",
             [&](std::uint64_t* total) { return add_hash(memory.data(), memory.size(), total, stream_); });
}

PendingValue DeviceSpace::sum(std::string_view doing, const std::function<cudaError_t(std::uint64_t*)>& add_to) {
  if (!sums_) sums_ = allocate_device_block(sizeof(Batch::sums));
  if (batch_ && batch_->used == batch_->sums.size()) fetch(*batch_);
  if (!batch_ || batch_->arrived) {
    check(cudaMemsetAsync(sums_.get(), 0, sizeof(Batch::sums), stream_), doing);
    batch_ = std::make_shared<Batch>();
  }
  const auto slot = batch_->used++;
  check(add_to(block_as<std::uint64_t>(sums_) + slot), doing);
  return [this, batch = batch_, slot] {
    fetch(*batch);
    return batch->sums.at(slot);
  };
}

void DeviceSpace::fetch(Batch& batch) {
  if (!batch.arrived) read(sums_.get(), std::as_writable_bytes(std::span(batch.sums)));
  batch.arrived = true;
}

}  // namespace gpuqual
