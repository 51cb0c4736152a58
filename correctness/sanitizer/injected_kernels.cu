#include "correctness/sanitizer/injected_kernels.hpp"
#include "gpu/cuda/launch.cuh"

namespace gpuqual {
namespace {

__global__ void read_kernel(const int* from, int* to) { *to = *from; }

__global__ void race_kernel(int* to) {
  __shared__ volatile int word;
  word = static_cast<int>(threadIdx.x);
  *to = word;
}

}  // namespace

cudaError_t read_word(const int* from, int* to, cudaStream_t stream) {
  return launch(read_kernel, 1, 1, stream, from, to);
}

cudaError_t race_for_word(int* to, cudaStream_t stream) { return launch(race_kernel, 1, 64, stream, to); }

}  // namespace gpuqual
