#include "gpu/cuda/kernels.hpp"
#include "gpu/cuda/launch.cuh"

namespace gpuqual {
namespace {

/// Each thread hashes several words, so that fewer atomics contend for the sum.
constexpr std::uint64_t words_per_thread = 16;

__device__ void add_to(std::uint64_t* sum, unsigned long long own) {
  for (int distance = warpSize / 2; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(reinterpret_cast<unsigned long long*>(sum), own);
}

__global__ void fill_pairs_kernel(std::byte* address, std::uint64_t bytes, BytePair pair) {
  for (auto index = first_item(); index < bytes; index += item_stride()) address[index] = pair.at(address + index);
}

__global__ void mismatch_kernel(const std::byte* address, std::uint64_t bytes, BytePair pair, std::uint64_t* sum) {
  std::uint64_t own = 0;
  for (auto index = first_item(); index < bytes; index += item_stride()) {
    own += address[index] != pair.at(address + index) ? 1 : 0;
  }
  add_to(sum, own);
}

__global__ void hash_kernel(const std::byte* address, std::uint64_t bytes, std::uint64_t* sum) {
  const auto* words = reinterpret_cast<const std::uint64_t*>(address);
  const auto count = bytes / sizeof *words;
  std::uint64_t own = first_item() == 0 ? hash_tail(address, bytes) : 0;
  for (auto index = first_item(); index < count; index += item_stride()) own += hash_term(words[index], index);
  add_to(sum, own);
}

__device__ std::uint64_t now_ns() {
  std::uint64_t time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__global__ void gate_kernel(volatile Gate* gate, std::uint64_t timeout_ns) {
  const auto start = now_ns();
  while (gate->open == 0) {
    if (now_ns() - start > timeout_ns) {
      gate->timed_out = 1;
      return;
    }
  }
}

}  // namespace

cudaError_t fill_pairs(std::byte* address, std::uint64_t bytes, BytePair pair, cudaStream_t stream) {
  return launch(fill_pairs_kernel, blocks_for(bytes), threads_per_block, stream, address, bytes, pair);
}

cudaError_t add_mismatches(const std::byte* address, std::uint64_t bytes, BytePair pair, std::uint64_t* sum,
                           cudaStream_t stream) {
  return launch(mismatch_kernel, blocks_for(bytes), threads_per_block, stream, address, bytes, pair, sum);
}

cudaError_t add_hash(const std::byte* address, std::uint64_t bytes, std::uint64_t* sum, cudaStream_t stream) {
  return launch(hash_kernel, blocks_for(bytes / sizeof(std::uint64_t) / words_per_thread), threads_per_block, stream,
                address, bytes, sum);
}

cudaError_t wait_at_gate(volatile Gate* gate, std::uint64_t timeout_ns, cudaStream_t stream) {
  return launch(gate_kernel, 1, 1, stream, gate, timeout_ns);
}

}  // namespace gpuqual
