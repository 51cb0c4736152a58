#include "gpu/cuda/launch.cuh"
#include "workloads/machine/cases/cuda/cases.hpp"
#include "workloads/machine/cases/cuda/kernels.hpp"

namespace gpuqual::machine {
namespace {

__global__ void fill_kernel(std::uint64_t* words, std::uint64_t count, Seed seed) {
  for (auto index = first_item(); index < count; index += item_stride()) words[index] = random_bits(seed, index);
}

template <class Real>
__global__ void fma_kernel(const Real* starts, FmaStep<Real> step, Real* sums) {
  Real values[fma_chains];
  for (unsigned chain = 0; chain < fma_chains; ++chain) {
    values[chain] = starts[chain * fma_period + first_item() % fma_period];
  }
#pragma unroll 64
  for (unsigned done = 0; done < fma_steps; ++done) {
    for (auto& value : values) value = fma(value, step.factor, step.term);
  }
  Real sum = 0;
  for (const auto value : values) sum += value;
  sums[first_item()] = sum;
}

__global__ void increment_kernel(std::uint64_t* counter) { ++*counter; }

}  // namespace

cudaError_t fill_words(std::uint64_t* words, std::uint64_t count, Seed seed, cudaStream_t stream) {
  return launch(fill_kernel, blocks_for(count), threads_per_block, stream, words, count, seed);
}

template <class Real>
cudaError_t run_fma_chains(const Real* starts, FmaStep<Real> step, Real* sums, cudaStream_t stream) {
  return launch(fma_kernel<Real>, fma_threads / threads_per_block, threads_per_block, stream, starts, step, sums);
}

template cudaError_t run_fma_chains(const float*, FmaStep<float>, float*, cudaStream_t);
template cudaError_t run_fma_chains(const double*, FmaStep<double>, double*, cudaStream_t);

cudaError_t increment(std::uint64_t* counter, cudaStream_t stream) {
  return launch(increment_kernel, 1, 1, stream, counter);
}

}  // namespace gpuqual::machine
