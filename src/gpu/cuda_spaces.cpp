#include "gpu/cuda_spaces.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "gpu/kernels.hpp"
#include "gpuqual/cuda.hpp"

namespace gpuqual {

// Freeing fails only after an error that has been reported already.
Block allocate_device_block(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMalloc(&address, bytes), fmt::format("allocating {} on the card", format_bytes(bytes)));
  return {static_cast<std::byte*>(address), [](std::byte* block) { cudaFree(block); }};
}

Block allocate_pinned_block(std::size_t bytes) {
  void* address = nullptr;
  check(cudaMallocHost(&address, bytes), fmt::format("pinning {} on the host", format_bytes(bytes)));
  return {static_cast<std::byte*>(address), [](std::byte* block) { cudaFreeHost(block); }};
}

DeviceSpace::DeviceSpace(cudaStream_t stream) : stream_(stream), sum_(allocate_device_block(sizeof(std::uint64_t))) {}

void DeviceSpace::set_all_bits(std::byte* address, std::size_t bytes) {
  check(cudaMemsetAsync(address, 0xff, bytes, stream_), "poisoning a buffer");
  check(cudaStreamSynchronize(stream_), "poisoning a buffer");
}

void DeviceSpace::read(const std::byte* address, std::span<std::byte> to) {
  check(cudaMemcpyAsync(to.data(), address, to.size(), cudaMemcpyDeviceToHost, stream_), "reading a buffer");
  check(cudaStreamSynchronize(stream_), "reading a buffer");
}

void DeviceSpace::write(std::byte* address, std::span<const std::byte> from) {
  check(cudaMemcpyAsync(address, from.data(), from.size(), cudaMemcpyHostToDevice, stream_), "writing a buffer");
  check(cudaStreamSynchronize(stream_), "writing a buffer");
}

std::uint64_t DeviceSpace::hash_words(const std::uint64_t* words, std::size_t count) {
  std::uint64_t sum = 0;
  check(cudaMemsetAsync(sum_.get(), 0, sizeof sum, stream_), "hashing a buffer");
  check(add_hash(words, count, block_as<std::uint64_t>(sum_), stream_), "hashing a buffer");
  read(sum_.get(), std::as_writable_bytes(std::span(&sum, 1)));
  return sum;
}

}  // namespace gpuqual
