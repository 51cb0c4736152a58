#include "gpu/kernels.hpp"
#include "gpu/launch.cuh"
#include "gpu/memory_space.hpp"

namespace gpuqual {
namespace {

__global__ void hash_kernel(const std::uint64_t* words, std::uint64_t count, unsigned long long* sum) {
  unsigned long long own = 0;
  for (auto index = first_item(); index < count; index += item_stride()) own += hash_term(words[index], index);
  for (int distance = warpSize / 2; distance > 0; distance /= 2) own += __shfl_down_sync(~0U, own, distance);
  if (threadIdx.x % warpSize == 0) atomicAdd(sum, own);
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

cudaError_t add_hash(const std::uint64_t* words, std::uint64_t count, std::uint64_t* sum, cudaStream_t stream) {
  constexpr std::uint64_t words_a_thread = 16;  // so that few atomics contend for the sum
  return launch(hash_kernel, blocks_for(count / words_a_thread), threads_a_block, stream, words, count,
                reinterpret_cast<unsigned long long*>(sum));
}

cudaError_t wait_at_gate(volatile Gate* gate, std::uint64_t timeout_ns, cudaStream_t stream) {
  return launch(gate_kernel, 1, 1, stream, gate, timeout_ns);
}

}  // namespace gpuqual
